#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/source/frame_source.hpp"
#include "core/source/live/frame_producer.hpp"

namespace blitlens {

struct OpenRequest {
  Input input;
  FrameNumber frame = 0;
  bool paused = false;
  /// If set, the file opens at the frame that is shown at this time, in place of `frame`.
  std::optional<Duration> time;
  /// Keeps the loop, the direction and the sound track, as for a reload or another video stream.
  bool keeps_loop = false;
  std::uint64_t id = 0;  ///< the caller's own, to recognise the request when it opens or fails
  /// If set, the frames come from here, and `input` is only a name. It can be opened only once.
  std::shared_ptr<FrameProducer> producer;
};

/// A file that is being opened, until it has delivered the frame to start at.
struct Opening {
  std::unique_ptr<FrameSource> file_source;
  OpenRequest request;
  bool is_resumed = false;  ///< reopening the same video, which keeps its loop and direction
  Neighbours neighbours;    ///< the frames that the file source was first asked to attach
  std::optional<FrameNumber> seek_target;  ///< a seek requested while reopening
  std::optional<Frame> before_time;        ///< the latest frame that begins by `request.time`

  /// The frame to start at, once it has been decoded. Does not block.
  std::optional<Frame> take_first_frame();
};

}  // namespace blitlens
