#pragma once

#include <memory>

#include "core/source/live/frame_producer.hpp"
#include "core/source/live/stream_options.hpp"

namespace blitlens {

/// Lets a recording read a live source that the viewer has open, which cannot be opened again.
/// Thread-safe, and may outlive the source.
class LiveTap : Immovable {
 public:
  virtual ~LiveTap() = default;

  /// A producer of every frame from about the one on screen, whatever the viewer shows or drops. It
  /// ends when the source ends or is closed. It waits through the source's stalls and
  /// reconnections, whatever the timeout in `options`.
  virtual std::shared_ptr<FrameProducer> open(StreamOptions options) = 0;
};

}  // namespace blitlens
