// The pipeline's methods that read a published frame back to the host.
#include "core/gl/display_pass.hpp"
#include "core/image/scaling.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens {

Image Pipeline::read_back() {
  publish_by(never);
  Image image;
  swapchain_.show([&](const Swapchain::Shown& showing) {
    image = gl::displayed_image(showing.texture, showing.metadata.result, {});
  });
  collect();
  return image;
}

/// Returns what `read` finds in the newest published frame, once its textures are complete, and
/// with it what it finds in the frame's reference. Empty if nothing has been published.
/// `place_in` moves a place from the one upright picture to the other.
auto Pipeline::read_published(const auto& place, const auto& place_in, const auto& read) {
  const Swapchain::Slot& slot = swapchain_.slot(published_slot_);
  const std::optional<gl::Texture>& texture = slot.textures[Swapchain::picture];
  const std::optional<gl::Texture>& original = slot.textures[Swapchain::original];
  decltype(read(place, *published_source_, *texture, slot.metadata)) reading;
  if (!published_source_ || !texture) {
    return reading;
  }
  const Frame source = *published_source_;
  run_or_close_paths([&] {
    slot.written.wait();
    reading = read(place, source, *texture, slot.metadata);
    const std::optional<ReferenceMetadata>& reference = slot.metadata.reference;
    if (!reading || !reference || !original) {
      return;
    }
    const FrameMetadata metadata{.presentation = reference->presentation,
                                 .source = reference->source,
                                 .unfiltered = working_format_for(reference->source),
                                 .result = slot.metadata.original,
                                 .is_filtered = reference->is_filtered};
    const auto there =
        place_in(reading->upright, slot.metadata.upright_size(), metadata.upright_size());
    if (auto other = read(there, *source.reference, *original, metadata)) {
      reading->reference =
          std::make_shared<typename decltype(other)::value_type>(std::move(*other));
    }
  });
  return reading;
}

std::optional<PixelReading> Pipeline::read_pixel(Point upright) {
  return read_published(upright, scaled_pixel,
                        [&](Point pixel, const Frame& source, const gl::Texture& texture,
                            const FrameMetadata& metadata) {
                          return blitlens::read_pixel(pixel, source, texture, metadata, backends());
                        });
}

std::optional<RegionReading> Pipeline::read_region(const Rect& upright) {
  return read_published(
      upright, scaled_rect,
      [](const Rect& area, const Frame& /*source*/, const gl::Texture& texture,
         const FrameMetadata& metadata) { return blitlens::read_region(area, texture, metadata); });
}

}  // namespace blitlens
