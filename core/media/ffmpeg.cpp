#include "core/media/ffmpeg.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <utility>

#include "core/media/library.hpp"

namespace blitlens::ffmpeg {
namespace {

struct Logged {
  std::string error;
  Size refused_size;
  bool has_demuxer_error = false;
  void (*on_concealment)(const AVCodecContext&) = nullptr;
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

void on_log(void* context, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_INFO) {
    return;
  }
  const std::string_view wording(format);
  if (wording.starts_with("concealing ") && logged().on_concealment != nullptr &&
      is_of_class(context, avcodec_get_class())) {
    logged().on_concealment(*static_cast<const AVCodecContext*>(context));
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
  std::array<char, 256> text{};
  if (std::vsnprintf(text.data(), text.size(), format, arguments) > 0) {
    const std::string_view message(text.data());
    logged().error = message.substr(0, message.find('\n'));
  }
}

}  // namespace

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

void on_concealment(void (*listener)(const AVCodecContext& decoder)) {
  logged().on_concealment = listener;
}

void capture_log() {
  av_log_set_callback(on_log);
}

Facts facts() {
  return {{"version", av_version_info()}, {"licence", avcodec_license()}};
}

}  // namespace blitlens::ffmpeg
