#pragma once

#include <string>

#include "core/pipeline/pipeline.hpp"

namespace blitlens {

/// The route and the CPU are each within 1 level of the exact result.
inline constexpr int tolerated_levels = 2;

struct PixelError {
  Difference worst;
  std::string_view step;  ///< "convert", or a filter's name

  bool is_tolerable() const { return worst.levels <= tolerated_levels; }
  std::string describe() const;
};

/// Compares the pipeline's newest texture, which `settings` should have made of `frame`, with the
/// CPU's result.
///
/// Over a whole chain no bound would hold, since a filter can amplify one level of rounding without
/// limit. So each step is checked on the route's own result of the step before, which is rendered
/// for that. The pipeline is left with `settings`.
PixelError check_newest(Pipeline& pipeline, const Settings& settings, const Frame& frame);

}  // namespace blitlens
