#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/filters/filter.hpp"
#include "core/timing/frame_timings.hpp"

namespace blitlens {

/// One step of the work on a frame, which runs one filter or several fused filters. Most are one
/// kernel launch over the whole picture.
struct Pass {
  std::string_view name;  ///< in static storage
  Operation operation;
  FilterRange filters;
  /// The filter's region, in the upright picture. Such a pass keeps the working format, and is
  /// never fused with another.
  std::optional<Rect> region;
  bool allows_region_outside = false;  ///< see Settings::allows_regions_outside

  bool needs_previous() const;
};

/// Whether per-pixel filters at the start of a chain are fused into the colour conversion. If they
/// are, the unfiltered picture is never stored in memory.
enum class ConversionFusion : std::uint8_t { fused, separate };

/// Returns the compiled operation for a user's kernel, or nothing to skip that filter.
using UserKernelFor = std::function<std::optional<ops::UserKernel>(const Filter&)>;

/// Turns a filter chain into passes. The first pass is always the conversion to the working format,
/// with any ops::PointOp fused into it. Adjacent per-pixel filters share a pass, with exactly the
/// same result as separate passes.
std::vector<Pass> passes_for(const FilterChain& chain,
                             ConversionFusion fusion = ConversionFusion::fused,
                             const UserKernelFor& user_kernel_for = {});

/// Throws if a region is wholly outside an upright picture of this size, unless its pass allows it.
void check_regions(std::span<const Pass> passes, Size picture);

/// The KernelBuild::warning of each user's kernel that has one.
std::vector<std::string> kernel_warnings(std::span<const Pass> passes);

}  // namespace blitlens
