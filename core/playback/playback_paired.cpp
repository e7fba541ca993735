// The part of Playback that adds, moves and removes the second video of a comparison.

#include <utility>

#include "core/playback/playback.hpp"

namespace blitlens {

void Playback::compare_with(std::optional<SecondVideo> second) {
  file_.request.second = std::move(second);
}

void Playback::set_offset(FrameNumber offset) {
  if (file_.request.second) {
    file_.request.second->offset = offset;
  }
}

}  // namespace blitlens
