#pragma once

#include <cstdint>
#include <filesystem>

#include "core/base/error.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {

enum class InputKind : std::uint8_t {
  // A FrameReader reads these, in any order.
  file,         ///< a local file, folder or pattern, or a name that is nothing at all
  remote_file,  ///< a file on an HTTP server that answers range requests
  // A LiveDemuxer reads the rest, in order.
  growing_file,  ///< a local file that is opened with `Input::follows`
  pipe,          ///< standard input or a FIFO, whose data can be read only once
  stream,        ///< TCP, HLS, or HTTP without ranges: the sender waits for a slow reader
  real_time,     ///< RTSP, RTP, UDP, SRT, or JPEG over HTTP: the sender sets the pace
  camera,        ///< V4L2, which is also in real time
};

constexpr bool is_live(InputKind kind) {
  return kind != InputKind::file && kind != InputKind::remote_file;
}

constexpr bool is_real_time(InputKind kind) {
  return kind == InputKind::real_time || kind == InputKind::camera;
}

/// A failure to connect that may pass, unlike a wrong password or an untrusted certificate.
class Unreachable : public Error {
 public:
  using Error::Error;
};

/// Whether the name is that of standard input, a FIFO, a camera or a URL. Such an input has no
/// folder or neighbours, and no absolute path. Never blocks, and opens nothing.
bool is_pipe_camera_or_url(const std::filesystem::path& name);

/// Reads nothing from a pipe or camera. Only for an HTTP URL does it block, under the thread's
/// InterruptScope, and only the first time for an input and its copies. That connection is kept for
/// the first reader. Throws an Error, which does not name the input, if the server fails or the
/// URL's scheme is not supported.
InputKind kind_of(const Input& input);

/// Calls `kind_of`, and throws for a pipe, camera or stream.
void require_random_access(const Input& input);

/// Whether the input is one local file that is still being written: it has changed lately, and
/// either has grown since it was opened or is open for writing. Never waits.
bool is_growing(const Input& input);

}  // namespace blitlens
