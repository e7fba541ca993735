// The pipeline's methods that make and fill the textures of one slot: the frame's own picture, its
// reference or unfiltered picture, and its mask. Each goes through its own path of the strategy.
#include <algorithm>
#include <utility>

#include "core/image/frame_pictures.hpp"
#include "core/image/region.hpp"
#include "core/image/scaling.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens {
namespace {

/// The format of each of a slot's textures. It is empty for a texture that the frame does not need.
Swapchain::ForEachRole<std::optional<PictureFormat>> texture_formats(const Frame& frame,
                                                                     const Plan& plan) {
  const FrameMetadata metadata = metadata_for(frame, plan, 0);
  Swapchain::ForEachRole<std::optional<PictureFormat>> formats;
  formats[Swapchain::picture] = {metadata.result.pixel, frame.format().size};
  if (frame.reference || (plan.inspection.keeps_original && !frame.is_paired)) {
    const Frame& original = frame.reference ? *frame.reference : frame;
    formats[Swapchain::original] = {metadata.original.pixel, original.format().size};
  }
  if (const Frame* mask = mask_of(frame)) {
    formats[Swapchain::mask] = {metadata.mask_format.pixel, mask->format().size};
  }
  return formats;
}

/// The passes with their regions moved from one upright picture to the same places in another.
std::vector<Pass> with_regions_scaled(std::vector<Pass> passes, Size from, Size to) {
  for (Pass& pass : passes) {
    if (pass.region) {
      const std::optional<Rect> inside = clipped(*pass.region, from);
      pass.region = inside ? scaled_rect(*inside, from, to) : Rect{to.width, to.height, {1, 1}};
    }
  }
  return passes;
}

}  // namespace

/// Gives the slot the textures and transfer paths that the frame needs, and no others. Returns true
/// if it had to open a path.
bool Pipeline::prepare_slot(std::size_t index, const Frame& frame) {
  Swapchain::Slot& slot = swapchain_.slot(index);
  SlotResources& resources = resources_.at(index);
  if (resources.has_abandoned_textures) {
    slot.wait_until_free();
    for (std::optional<gl::Texture>& texture : slot.textures) {
      defer_destruction(std::exchange(texture, std::nullopt));
    }
    resources.has_abandoned_textures = false;
  }
  bool has_opened = false;
  for (std::size_t role = 0; const auto& format : texture_formats(frame, plan_)) {
    std::unique_ptr<TransferPath>& path = resources.paths.at(role);
    std::optional<gl::Texture>& texture = slot.textures.at(role++);
    const bool is_ready = format ? path && texture && texture->size() == format->size &&
                                       texture->format().pixel == format->pixel
                                 : !texture;
    if (is_ready) {
      continue;
    }
    slot.wait_until_free();
    path.reset();  // must be destroyed before its texture
    // Always make a new texture, so that no strategy inherits another's pixels or driver state.
    texture.reset();
    if (format) {
      path = plan_.strategy->open_path(backends(), texture.emplace(format->size, format->pixel));
      has_opened = true;
    }
  }
  return has_opened;
}

/// Fills the slot's other textures, and starts the frame's own picture. Returns the same as
/// TransferPath::start.
const DeviceFence* Pipeline::start_textures(std::size_t index, const Frame& frame) {
  FrameMetadata& metadata = swapchain_.slot(index).metadata;
  const auto& [path, original_path, mask_path] = resources_.at(index).paths;
  // The mask and the reference are finished before the picture starts, because all downloads of a
  // source share one buffer.
  if (const Frame* mask = mask_of(frame)) {
    render_unfiltered(*mask_path, *mask);
  }
  if (frame.reference) {
    render_reference(*original_path, frame, metadata);
  }

  const Inspection& inspection = plan_.inspection;
  Processor::Prepared prepared =
      metadata.is_filtered == plan_.is_filtered()
          ? processor_.prepare(frame, *path, recorder_, inspection.analyses)
          : Processor::Prepared{
                processor_.readable_by(*path, frame, recorder_),
                {.analyses = inspection.analyses, .orientation = frame.presentation.orientation}};
  metadata.was_downloaded = prepared.frame.memory() != frame.memory();
  if (const std::optional<ValueRange>& range = inspection.analysed_range) {
    const double full_scale = metadata.result.full_scale;
    prepared.work.analysed_range = {range->low / full_scale, range->high / full_scale};
  }
  if (original_path && !frame.reference) {
    render_unfiltered(*original_path, prepared.frame);
  }
  return path->start(prepared.frame, prepared.work, recorder_);
}

void Pipeline::render_reference(TransferPath& path, const Frame& frame,
                                const FrameMetadata& metadata) {
  if (!metadata.reference || !metadata.reference->is_filtered) {
    render_unfiltered(path, *frame.reference);
    return;
  }
  // The backend keeps one history for a temporal filter. If both videos are filtered, each has to
  // fill it from its own previous frame.
  const auto use_passes = [&](std::vector<Pass> passes) {
    processor_.configure(*plan_.strategy->backend, std::move(passes));
    if (metadata.is_filtered) {
      processor_.reset_history();
    }
  };
  use_passes(with_regions_scaled(plan_.passes, metadata.upright_size(),
                                 metadata.reference->upright_size()));
  try {
    recorder_.extra([&] {
      const auto [readable, work] = processor_.prepare(*frame.reference, path, recorder_);
      process_frame(path, readable, work, kernel_monitor(), recorder_);
    });
  } catch (...) {
    use_passes(plan_.passes);
    throw;
  }
  use_passes(plan_.passes);
}

void Pipeline::render_unfiltered(TransferPath& path, const Frame& frame) {
  recorder_.extra([&] {
    process_frame(path, processor_.readable_by(path, frame, recorder_), {}, kernel_monitor(),
                  recorder_);
  });
}

}  // namespace blitlens
