#include "core/media/io/input_kind.hpp"

#include <chrono>
#include <string>

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "core/media/io/byte_stream.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/http_resource.hpp"
#include "core/media/io/url.hpp"

namespace blitlens {
namespace {

/// An unplugged camera has no file, and is known by its name alone.
bool is_camera(const std::filesystem::path& name) {
  constexpr unsigned video4linux_major = 81;
  if (struct stat status{}; stat(name.c_str(), &status) == 0) {
    return S_ISCHR(status.st_mode) && major(status.st_rdev) == video4linux_major;
  }
  return name.native().starts_with("/dev/video") || name.native().starts_with("/dev/v4l/");
}

bool is_pipe(const std::filesystem::path& name) {
  std::error_code absent;
  return name == "-" || is_fifo(name, absent);
}

}  // namespace

bool is_pipe_camera_or_url(const std::filesystem::path& name) {
  return is_pipe(name) || is_camera(name) || is_url(name);
}

InputKind kind_of(const Input& input) {
  if (is_pipe(input.path)) {
    return InputKind::pipe;
  }
  if (is_camera(input.path)) {
    return InputKind::camera;
  }
  if (!is_url(input.path)) {
    return input.follows ? InputKind::growing_file : InputKind::file;
  }
  if (is_http_url(input.path)) {
    return HttpResource::of(input)->kind();
  }
  const std::string scheme = scheme_of(input.path.native());
  if (scheme == "rtsp" || scheme == "rtp" || scheme == "udp" || scheme == "srt") {
    return InputKind::real_time;
  }
  if (scheme != "tcp") {
    throw Error("no such file, and a URL must begin with rtsp, rtp, udp, tcp, srt, http or https");
  }
  return InputKind::stream;
}

void require_random_access(const Input& input) {
  if (const InputKind kind = kind_of(input); is_live(kind) && kind != InputKind::growing_file) {
    throw Error("is {}, which can be read only once and in order",
                kind == InputKind::pipe ? "a pipe" : "a live input");
  }
}

bool is_growing(const Input& input) {
  // A recorder may collect a minute of a small stream before it writes.
  constexpr std::chrono::minutes lately(2);
  std::error_code error;
  if (input.is_sequence || input.path == "-" || !is_regular_file(input.path, error) ||
      std::filesystem::file_time_type::clock::now() - last_write_time(input.path, error) > lately) {
    return false;
  }
  return input.fingerprints->has_grown(input.path) || has_writer(input.path);
}

}  // namespace blitlens
