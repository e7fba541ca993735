#include "core/media/ffmpeg.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <utility>

#include "core/media/library.hpp"

namespace blitlens::ffmpeg {
namespace {

std::string& logged_error() {
  thread_local std::string text;
  return text;
}

void on_log(void* /*context*/, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_ERROR || !logged_error().empty()) {
    return;
  }
  std::array<char, 256> text{};
  if (std::vsnprintf(text.data(), text.size(), format, arguments) > 0) {
    const std::string_view message(text.data());
    logged_error() = message.substr(0, message.find('\n'));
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
  return std::exchange(logged_error(), {});
}

void capture_log() {
  av_log_set_callback(on_log);
}

Facts facts() {
  return {{"version", av_version_info()}, {"licence", avcodec_license()}};
}

}  // namespace blitlens::ffmpeg
