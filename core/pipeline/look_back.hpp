#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "core/backend/lane.hpp"

namespace blitlens {

/// Has the backend remember the frame before this one, by `rehearse(previous, work)`, unless it
/// does already. `remembered` is the frame that it ran last, and becomes this one. The result is
/// the frame's Work::follows_last: false if there is nothing to compare with.
bool look_back(const Frame& frame, std::span<const Pass> passes,
               std::optional<FrameNumber>& remembered, const auto& rehearse) {
  const auto looking = std::ranges::find_if(passes, &Pass::looks_back);
  const std::optional<FrameNumber> last = std::exchange(remembered, frame.presentation.number);
  if (looking == passes.end() || !frame.previous ||
      frame.previous->format().size != frame.format().size) {
    return false;
  }
  if (last != frame.previous->presentation.number) {
    rehearse(*frame.previous, Work{{passes.begin(), looking + 1}});
  }
  return true;
}

}  // namespace blitlens
