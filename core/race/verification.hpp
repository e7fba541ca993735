#pragma once

#include <span>
#include <string>

#include "core/render/pipeline.hpp"

namespace blitlens {

/// The route and the CPU are each within 1 level of the exact result.
inline constexpr int tolerated_levels = 2;

struct PixelError {
  Difference worst;
  std::string_view step;  ///< "convert", or a filter's name

  bool is_tolerable() const { return worst.levels <= tolerated_levels; }
  std::string describe() const;
  /// Keeps the worse of the two.
  void include(const PixelError& other);
};

/// The CPU's result for a filter of the catalogue. `before` is its input for the frame before.
Image filter_on_cpu(const Filter& filter, Image input, const std::optional<Image>& before = {});

/// Compares the pipeline's newest texture, which `settings` should have made of `frame`, with the
/// CPU's result.
///
/// Over a whole chain no bound would hold, since a filter can amplify one level of rounding without
/// limit. So each step is checked on the route's own result of the step before, which is rendered
/// for that. A user's kernel has nothing to be checked against. The pipeline is left with
/// `settings`.
PixelError check_newest(Pipeline& pipeline, const Settings& settings, const Frame& frame);

/// Submits the frames back to back to a pipeline that has no filters, and checks each while the
/// next is in progress. That shows a route whose frames overwrite each other.
PixelError check_overlapping(Pipeline& pipeline, std::span<const Frame> frames);

}  // namespace blitlens
