#include "core/render/frame_metadata.hpp"

#include <algorithm>

#include "core/render/planner.hpp"

namespace blitlens {

std::string_view interlacing_text(const FrameMetadata& frame) {
  if (frame.deinterlace != Deinterlace::off) {
    return frame.deinterlace == Deinterlace::field ? "deinterlaced at double the rate"
                                                   : "deinterlaced";
  }
  return frame.coding.scan != Scan::progressive ? "interlaced, shown as stored" : "";
}

FrameMetadata metadata_for(const Frame& frame, const Plan& plan, Generation generation) {
  FrameMetadata metadata{.presentation = frame.presentation,
                         .source = frame.format(),
                         .unfiltered = working_format_for(frame.format()),
                         .result = Work{plan.passes}.result_format(frame.format()),
                         .strategy = plan.strategy,
                         .generation = generation,
                         .coding = frame.coding,
                         .memory = frame.memory(),
                         .deinterlace = frame.deinterlace,
                         .is_second_field = frame.is_second_field,
                         .is_from_cache = frame.is_from_cache,
                         .is_filtered = plan.is_filtered()};
  metadata.original = plan.inspection.keeps_original ? metadata.unfiltered : metadata.result;
  metadata.is_paired = frame.is_paired;
  metadata.annotations = frame.annotations;
  std::visit(
      [&](const auto& picture) {
        std::ranges::transform(picture.planes, metadata.pitches.begin(),
                               [](const auto& plane) { return plane.pitch; });
      },
      frame.picture);
  return metadata;
}

}  // namespace blitlens
