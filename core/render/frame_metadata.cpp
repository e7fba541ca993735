#include "core/render/frame_metadata.hpp"

#include <algorithm>

#include "core/image/frame_pictures.hpp"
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
  const auto result_of = [&](const Frame& some, bool is_filtered) {
    return is_filtered ? Work{plan.passes}.result_format(some.format())
                       : working_format_for(some.format());
  };
  const auto has_wide_integers = [](const Frame& some) {
    return some.annotations && some.annotations->picture_integers;
  };
  const bool is_filtered =
      plan.is_filtered() && (!frame.is_paired || plan.filtered_sides != FilteredSides::b);
  FrameMetadata metadata{.presentation = frame.presentation,
                         .source = frame.format(),
                         .unfiltered = working_format_for(frame.format()),
                         .result = result_of(frame, is_filtered),
                         .strategy = plan.strategy,
                         .generation = generation,
                         .coding = frame.coding,
                         .memory = frame.memory(),
                         .deinterlace = frame.deinterlace,
                         .is_second_field = frame.is_second_field,
                         .is_from_cache = frame.is_from_cache,
                         .is_filtered = is_filtered};
  metadata.is_paired = frame.is_paired;
  metadata.has_wide_integers = has_wide_integers(frame);
  metadata.original =
      plan.inspection.keeps_original && !frame.is_paired ? metadata.unfiltered : metadata.result;
  if (const Frame* reference = frame.reference.get()) {
    const bool filters_b =
        plan.is_filtered() && frame.is_paired && plan.filtered_sides != FilteredSides::a;
    metadata.reference = {
        reference->presentation, reference->format(), reference->coding,
        reference->memory(),     filters_b,           has_wide_integers(*reference)};
    metadata.original = result_of(*reference, filters_b);
  }
  metadata.annotations = frame.annotations;
  if (const Frame* mask = mask_of(frame)) {
    metadata.mask_format = working_format_for(mask->format());
  }
  if (frame.annotations && frame.annotations->holds_pictures()) {
    // Metadata reaches the GUI thread, which must not be the one that frees device memory.
    const auto without_pictures = std::make_shared<FrameAnnotations>(*frame.annotations);
    without_pictures->mask.reset();
    without_pictures->picture_integers.reset();
    without_pictures->mask_integers.reset();
    metadata.annotations = without_pictures;
  }
  std::visit(
      [&](const auto& picture) {
        std::ranges::transform(picture.planes, metadata.pitches.begin(),
                               [](const auto& plane) { return plane.pitch; });
      },
      frame.picture);
  return metadata;
}

}  // namespace blitlens
