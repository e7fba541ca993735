#pragma once

#include <algorithm>
#include <optional>

#include "core/render/frame_metadata.hpp"

namespace blitlens {

/// Keeps the reading of one place in the picture, such as a pixel or a rectangle, up to date with
/// the frames that a pipeline publishes.
template <class Place, class Reading>
class Probe {
 public:
  /// An empty value turns the probe off.
  void aim(const std::optional<Place>& place) {
    if (place != place_) {
      place_ = place;
      read_from_.reset();
    }
  }

  /// Calls `read(place)` if the place or the published frame has changed. Reading stalls the GPU,
  /// so a reading of the same place is reused until it is `max_age` old. Unless `max_age` is zero,
  /// a slow reading is reused for longer, so that reading takes at most a twentieth of the time.
  void update(const std::optional<FrameMetadata>& published, Duration max_age, const auto& read) {
    if (!place_) {
      reading_.reset();
      return;
    }
    const auto now = Clock::now();
    const bool is_recent = max_age > Duration{} && now - read_at_ < std::max(max_age, 20 * cost_);
    if (read_from_ != published && !(read_from_ && is_recent)) {
      read_from_ = published;
      read_at_ = now;
      reading_ = read(*place_);
      cost_ = Clock::now() - now;
    }
  }

  const std::optional<Reading>& reading() const { return reading_; }

 private:
  std::optional<Place> place_;
  std::optional<Reading> reading_;
  std::optional<FrameMetadata> read_from_;
  Clock::time_point read_at_;
  Duration cost_{};
};

}  // namespace blitlens
