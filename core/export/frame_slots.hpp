#pragma once

#include <optional>
#include <string>

#include "core/media/encode/encoder.hpp"

namespace blitlens {

/// Fits the times of a stream's frames to those that the type of file can store.
class FrameSlots {
 public:
  /// When a frame is shown and for how long, in the stream's ticks.
  struct Slot {
    std::int64_t time = 0;
    std::int64_t duration = 0;
    /// How much later this frame and all that follow are than their sound, beyond earlier frames.
    Duration added_delay{};
  };

  /// `source` is the input's time base and nominal rate.
  FrameSlots(const Encoding& encoding, StreamTiming source);

  const StreamTiming& timing() const { return timing_; }

  /// The next frame's slot. Times must increase, and a duration of 0 stands for the nominal one.
  /// Empty if the frame has to be dropped. Throws an Error if the file cannot hold it. A recording
  /// is slowed down instead.
  std::optional<Slot> place(Duration time, Duration duration);
  /// Says how frames have been moved or dropped. Empty if none has been.
  const std::string& notice() const { return notice_; }

 private:
  std::optional<Slot> place_in_gif(Duration time, Duration duration);

  const FileType* type_;
  bool is_recording_;
  StreamTiming timing_;
  std::optional<std::int64_t> last_;
  Duration delay_{};  // the sum of Slot::added_delay
  std::string notice_;
};

}  // namespace blitlens
