#include "core/media/io/ffmpeg.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <utility>

#include "core/media/io/library.hpp"
#include "core/media/io/url.hpp"

namespace blitlens {

std::optional<Duration> time_of(std::int64_t timestamp, AVRational tick) {
  constexpr double a_century = 3.2e9;  // in seconds; large enough for times since 1970
  const bool is_usable = timestamp != AV_NOPTS_VALUE &&
                         std::abs(static_cast<double>(timestamp) * av_q2d(tick)) < a_century;
  return is_usable ? std::optional(from_ticks(timestamp, tick)) : std::nullopt;
}

}  // namespace blitlens

namespace blitlens::ffmpeg {
namespace {

struct Logged {
  std::string error;
  Size refused_size;
  bool has_demuxer_error = false;
  DamageListener on_damage = nullptr;
};

Logged& logged() {
  thread_local Logged own;
  return own;
}

bool is_of_class(const void* context, const AVClass* kind) {
  return context != nullptr && *static_cast<const AVClass* const*>(context) == kind;
}

void note_refused_size(va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  const auto next = [&] { return static_cast<int>(std::min(va_arg(copy, unsigned), 1U << 30U)); };
  if (const Size size{next(), next()}; size.area() > 0) {
    logged().refused_size = size;
  }
  va_end(copy);
}

std::atomic<bool>& is_silenced() {
  static std::atomic<bool> flag = false;
  return flag;
}

/// Whether a log message reports error concealment, in the words of the MPEG family's decoders,
/// FFV1's or MS-MPEG-4's.
bool reports_concealment(std::string_view wording) {
  return wording.starts_with("concealing ") || wording.starts_with("slice CRC mismatch") ||
         wording.starts_with("bytestream end mismatching") ||
         wording.starts_with("I-frame too long");
}

/// Whether a log message reports a missing reference frame. The HEVC and H.264 decoders then
/// predict from another picture, or from stale motion vectors.
bool reports_missing_reference(std::string_view wording) {
  return wording.starts_with("Could not find ref with POC") ||
         wording.starts_with("Missing reference picture") ||
         wording.starts_with("reference picture missing") ||
         wording.starts_with("co located POCs unavailable");
}

std::string formatted_log(const char* format, va_list arguments) {
  std::array<char, 8192> text{};
  va_list copy;
  va_copy(copy, arguments);
  const int length = std::vsnprintf(text.data(), text.size(), format, copy);
  va_end(copy);
  return length > 0 ? text_without_secrets(text.data()) : "";
}

// NOLINTBEGIN(*-vararg, cert-dcl50-cpp, *-variadic-functions): only C's varargs make a va_list
void print_log(void* context, int level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  av_log_default_callback(context, level, format, arguments);
  va_end(arguments);
}

void on_log(void* context, int level, const char* format, va_list arguments) {
  constexpr int without_tint = 0xFF;
  if (!is_silenced() && (level < 0 || (level & without_tint) <= av_log_get_level())) {
    print_log(context, level, "%s", formatted_log(format, arguments).c_str());
  }
  // NOLINTEND(*-vararg, cert-dcl50-cpp, *-variadic-functions)
  if (level > AV_LOG_INFO) {
    return;
  }
  const std::string_view wording(format);
  const bool is_concealed = reports_concealment(wording);
  if ((is_concealed || reports_missing_reference(wording)) && logged().on_damage != nullptr &&
      is_of_class(context, avcodec_get_class())) {
    logged().on_damage(*static_cast<const AVCodecContext*>(context), is_concealed);
  }
  if (level > AV_LOG_ERROR) {
    return;
  }
  if (wording.starts_with("Picture size %ux%u ")) {
    note_refused_size(arguments);
  }
  logged().has_demuxer_error |= is_of_class(context, avformat_get_class());
  if (!logged().error.empty()) {
    return;
  }
  constexpr std::size_t longest_message = 255;
  const std::string message = formatted_log(format, arguments);
  logged().error = message.substr(0, std::min(message.find('\n'), longest_message));
}

/// FFmpeg has one log callback for the whole process, and no way to query it. Blitlens sets its
/// callback when the library loads, so that it never replaces one that the program sets later.
[[gnu::constructor]] void listen_to_log() {
  av_log_set_callback(on_log);
}

}  // namespace

ParametersPtr copy_of(const AVCodecParameters& parameters) {
  ParametersPtr copy(allocated(avcodec_parameters_alloc()));
  check(avcodec_parameters_copy(copy.get(), &parameters), "cannot copy a stream's parameters");
  return copy;
}

Dictionary::Dictionary(const Options& options) {
  for (const auto& [name, value] : options) {
    av_dict_set(&entries_, name.c_str(), value.c_str(), 0);
  }
}

void replace_data(AVPacket& packet, std::span<const std::uint8_t> bytes) {
  const PacketPtr other(allocated(av_packet_alloc()));
  check(av_new_packet(other.get(), static_cast<int>(bytes.size())), "cannot be read");
  check(av_packet_copy_props(other.get(), &packet), "cannot be read");
  std::ranges::copy(bytes, other->data);
  av_packet_unref(&packet);
  av_packet_move_ref(&packet, other.get());
}

void free_custom_io(AVIOContext* io) {
  av_free(io->buffer);
  avio_context_free(&io);
}

std::string tag_of(const AVDictionary* tags, const std::string& key) {
  const AVDictionaryEntry* entry = av_dict_get(tags, key.c_str(), nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

bool is_mp4(const AVInputFormat& format) {
  return std::string_view(format.name).starts_with("mov,");
}

bool is_matroska(const AVInputFormat& format) {
  return std::string_view(format.name).starts_with("matroska");
}

bool is_transport_stream(const AVInputFormat& format) {
  return std::string_view(format.name) == "mpegts";
}

bool is_broadcast(const AVInputFormat& format) {
  return (format.flags & AVFMT_TS_DISCONT) != 0;
}

std::string describe_status(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void check(int status, std::string_view failure) {
  if (status < 0) {
    throw Error("{}: {}", failure, describe_status(status));
  }
}

std::string take_logged_error() {
  return std::exchange(logged().error, {});
}

Size take_refused_size() {
  return std::exchange(logged().refused_size, {});
}

bool take_demuxer_error() {
  return std::exchange(logged().has_demuxer_error, false);
}

void on_damage(DamageListener listener) {
  logged().on_damage = listener;
}

void capture_log(bool captures) {
  is_silenced() = captures;
}

Facts facts() {
  return {{"version", av_version_info()}, {"licence", avcodec_license()}};
}

}  // namespace blitlens::ffmpeg
