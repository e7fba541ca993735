#include "core/pipeline/caption.hpp"

#include <algorithm>

#include "core/pipeline/planner.hpp"

namespace blitlens {

Caption caption_for(const Frame& frame, const Plan& plan, Configuration configuration) {
  Caption caption{.presentation = frame.presentation,
                  .source = frame.format(),
                  .strategy = plan.strategy,
                  .configuration = configuration,
                  .coding = frame.coding,
                  .memory = frame.memory(),
                  .is_from_cache = frame.is_from_cache,
                  .is_filtered = plan.is_filtered()};
  std::visit(
      [&](const auto& picture) {
        std::ranges::transform(picture.planes, caption.pitches.begin(),
                               [](const auto& plane) { return plane.pitch; });
      },
      frame.picture);
  return caption;
}

}  // namespace blitlens
