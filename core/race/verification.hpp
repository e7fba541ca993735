#pragma once

#include <span>
#include <string>

#include "core/render/pipeline.hpp"

namespace blitlens {

/// The largest accepted difference: a strategy and the CPU are each within 1 level of the exact
/// result. A level is one code at the source's depth, or 1e-5 of a float picture's largest value.
inline constexpr int tolerated_levels = 2;

struct PixelError {
  Difference worst;
  std::string_view step;  ///< "convert", or a filter's name

  bool is_tolerable() const { return worst.levels <= tolerated_levels; }
  std::string describe() const;
  /// Keeps whichever of this error and `other` is larger.
  void include(const PixelError& other);
};

/// Compares the pipeline's newest texture, which should be `frame` rendered with `settings`, with
/// the CPU's result.
///
/// No error bound would hold over a whole chain, since a filter can amplify one level of rounding
/// without limit. Each step is therefore checked on the strategy's own result for the previous
/// step, which is rendered for the purpose. A user's kernel has no reference, and is not checked.
/// The pipeline is left configured with `settings`.
PixelError check_newest(Pipeline& pipeline, const Settings& settings, const Frame& frame);

/// Submits the frames back to back to a pipeline that has no filters, and checks each while the
/// next is in progress. This detects a strategy whose frames overwrite each other.
PixelError check_overlapping(Pipeline& pipeline, std::span<const Frame> frames);

}  // namespace blitlens
