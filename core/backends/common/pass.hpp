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

/// One kernel's way over the picture.
struct Pass {
  std::string_view name;  ///< in static storage
  Operation operation;
  FilterRange filters;

  bool needs_previous() const;
};

/// Whether per-pixel filters at the head of a chain join the conversion. If they do, the unfiltered
/// picture is never in memory.
enum class Head : std::uint8_t { fused, apart };

/// What to run for a user's kernel, or nothing to leave it out.
using UserKernelFor = std::function<std::optional<ops::UserKernel>(const Filter&)>;

/// The first is the conversion to RGBA8, with the ops::PointOp that it does too. Neighbouring
/// per-pixel filters share a pass, and give the same levels as they would apart.
std::vector<Pass> passes_for(const FilterChain& chain, Head head = Head::fused,
                             const UserKernelFor& user_kernel_for = {});

/// The KernelBuild::warning of each user's kernel that has one.
std::vector<std::string> kernel_warnings(std::span<const Pass> passes);

}  // namespace blitlens
