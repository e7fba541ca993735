#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/image/frame.hpp"
#include "core/image/working_format.hpp"
#include "core/timing/frame_timings.hpp"

namespace blitlens {

struct Plan;
struct Strategy;

/// Describes a frame's Frame::reference, which is in the original texture.
struct ReferenceMetadata {
  Presentation presentation;
  PictureFormat source;
  Coding coding;
  Memory memory = Memory::host;
  bool is_filtered = false;
  bool has_wide_integers = false;

  Size upright_size() const { return presentation.orientation.upright(source.size); }
  bool operator==(const ReferenceMetadata&) const = default;
};

/// Describes the frame in a finished texture, and how it was rendered.
struct FrameMetadata {
  Presentation presentation;
  PictureFormat source;
  WorkingFormat unfiltered;  ///< of the frame before the filters
  WorkingFormat result;      ///< of the filtered texture
  const Strategy* strategy = nullptr;
  Generation generation = 0;
  Coding coding;
  Memory memory = Memory::host;                   ///< where the source frame was stored
  std::array<std::size_t, max_planes> pitches{};  ///< the pitch of each source plane
  Deinterlace deinterlace = Deinterlace::off;
  bool is_second_field = false;
  bool is_from_cache = false;
  bool is_filtered = false;
  bool was_downloaded = false;  ///< the strategy could not read the device memory that it was in

  /// The format of Swapchain::Shown::original, whichever picture that holds.
  WorkingFormat original;
  bool is_paired = false;  ///< see Frame::is_paired: if `reference` is empty, there is no partner
  std::optional<ReferenceMetadata> reference;
  std::shared_ptr<const FrameAnnotations> annotations;  ///< may be null; holds no pictures
  WorkingFormat mask_format;                            ///< of Swapchain::Shown::mask
  bool has_wide_integers = false;  ///< its floats stand for integers; see WideIntegers

  Size upright_size() const { return presentation.orientation.upright(source.size); }
  bool operator==(const FrameMetadata&) const = default;
};

/// Such as "interlaced, shown as stored" or "deinterlaced". Empty for progressive video that is
/// shown as it is.
std::string_view interlacing_text(const FrameMetadata& frame);

FrameMetadata metadata_for(const Frame& frame, const Plan& plan, Generation generation);

}  // namespace blitlens
