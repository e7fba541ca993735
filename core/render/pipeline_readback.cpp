// The pipeline's methods that read a published frame back to the host.
#include "core/gl/display_pass.hpp"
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

/// Returns what `read` finds in the newest published slot, once its texture is complete. Empty if
/// nothing has been published.
auto Pipeline::read_published(const auto& read) {
  const Swapchain::Slot& slot = swapchain_.slot(published_slot_);
  decltype(read(*slot.texture, slot.metadata, *published_source_)) reading;
  if (published_source_ && slot.texture) {
    run_or_close_paths([&] {
      slot.written.wait();
      reading = read(*slot.texture, slot.metadata, *published_source_);
    });
  }
  return reading;
}

std::optional<PixelReading> Pipeline::read_pixel(Point upright) {
  return read_published(
      [&](const gl::Texture& texture, const FrameMetadata& metadata, const Frame& source) {
        return blitlens::read_pixel(upright, source, texture, metadata, backends());
      });
}

std::optional<RegionReading> Pipeline::read_region(const Rect& upright) {
  return read_published(
      [&](const gl::Texture& texture, const FrameMetadata& metadata, const Frame& /*source*/) {
        return blitlens::read_region(upright, texture, metadata);
      });
}

}  // namespace blitlens
