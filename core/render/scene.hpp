#pragma once

#include "core/gl/presenter.hpp"
#include "core/render/swapchain.hpp"

namespace blitlens {

/// Describes a swapchain's frame to the Presenter. The result refers to the frame's textures.
inline gl::Presenter::Scene scene_of(const Swapchain::Shown& frame, Size viewport,
                                     const ViewSettings& view_settings = {},
                                     double device_pixel_ratio = 1) {
  const auto is_grey = [](const PictureFormat& format) {
    return format.pixel.layout == Layout::grey;
  };
  const FrameMetadata& metadata = frame.metadata;
  gl::Presenter::Scene scene{.filtered = frame.texture,
                             .original = frame.original,
                             .presentation = metadata.presentation,
                             .viewport = viewport,
                             .view_settings = view_settings,
                             .device_pixel_ratio = device_pixel_ratio,
                             .filtered_format = metadata.result,
                             .original_format = metadata.original,
                             .is_grey = is_grey(metadata.source),
                             .is_paired = metadata.is_paired};
  if (const std::optional<ReferenceMetadata>& reference = metadata.reference) {
    scene.reference = {reference->presentation, is_grey(reference->source)};
  }
  return scene;
}

}  // namespace blitlens
