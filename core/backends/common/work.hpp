#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <variant>

#include "core/backends/common/pass.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// What an Executor does with one frame.
struct Work {
  std::span<const Pass> passes;  ///< from `passes_for`; empty to convert only
  /// Adds a histogram pass at the end. `passes` must have been made with
  /// ConversionFusion::separate.
  bool computes_histogram = false;
  /// Whether the backend's history image holds the previous frame, for a temporal filter.
  bool history_valid = false;
  FrameNumber frame_number = 0;  ///< the `frame` argument of users' kernels

  bool has_user_kernel() const {
    return std::ranges::any_of(passes, [](const Pass& pass) {
      return std::holds_alternative<ops::UserKernel>(pass.operation);
    });
  }
};

/// A target in plain memory. The filtered picture is rotated or mirrored by `turn`, scaled to
/// `size`, and written in the target's format.
struct OutputSpec {
  Orientation turn;
  Size size;
  /// Packed or grey pixels of exactly `size`, or YUV planes of at least `size`.
  AnyPicture target;
  /// Set if the target may overlap the source at a different position. Not needed if the target is
  /// exactly the source.
  bool overlaps_source = false;
};

/// An RGBA8 texture that the caller has mapped, and that has the source's size.
struct MappedTexture {
  std::uintptr_t handle = 0;  ///< a cudaSurfaceObject_t, or the cl_mem of an image
};

using AnyTarget = std::variant<OutputSpec, MappedTexture>;

}  // namespace blitlens
