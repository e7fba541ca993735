#pragma once

#include <optional>

#include "core/base/time.hpp"

namespace blitlens {

/// Follows a broadcast's video packets to learn how FrameClock closes the gaps where it was
/// spliced, so that the audio can be moved by just as much.
class Splices {
 public:
  /// In decoding order.
  void note_video(Duration pts, Duration dts, Duration duration);

  /// Where an audio track is, in the source's timestamps.
  struct Place {
    std::optional<Duration> end;  ///< of its last packet
    Duration shift{};
  };

  /// Moves on to a packet. The video has to have been noted up to a little after it.
  void follow(Place& track, Duration stamp, Duration duration) const;

 private:
  struct Video {
    Duration dts{};
    Duration latest_pts{};
    Duration end{};
  };

  std::optional<Video> video_;
  Duration shift_{};
  std::optional<Duration> gap_start_;  // if the latest splice went forwards
};

}  // namespace blitlens
