#include "core/backends/common/pass.hpp"

#include <mutex>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/image/region.hpp"

namespace blitlens {
namespace {

constexpr std::string_view conversion_name = "convert";

/// Names a fused pass: "convert+invert", for example, or "5 filters" if a list of names would be
/// too long for the overlay.
std::string_view name_of_fused(const FilterChain& chain, FilterRange range, bool converts) {
  std::string name(converts ? conversion_name : "");
  const auto add = [&](std::string_view part) {
    name.append(name.empty() ? "" : "+").append(part);
  };
  if (range.count > 2) {
    add(fmt::format("{} filters", range.count));
  } else {
    for (const Filter& filter : std::span(chain).subspan(range.first, range.count)) {
      add(filter.name());
    }
  }
  // Frame timings refer to the name after the passes are gone. There are few such names, so all are
  // kept for the life of the process.
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return *names.insert(std::move(name)).first;
}

/// Merges the filter at `index` of the chain into `pass`. Returns false if it needs its own pass.
bool fuse(Pass& pass, const Operation& operation, int index) {
  const auto* first = std::get_if<ops::PointOp>(&pass.operation);
  const auto* second = std::get_if<ops::PointOp>(&operation);
  if (first == nullptr || second == nullptr || pass.filters.first + pass.filters.count != index) {
    return false;
  }
  const std::optional<ops::PointOp> both = first->followed_by(*second);
  if (both) {
    pass.operation = *both;
    ++pass.filters.count;
  }
  return both.has_value();
}

}  // namespace

bool Pass::needs_previous() const {
  const auto* point_op = std::get_if<ops::PointOp>(&operation);
  return point_op != nullptr && point_op->needs_previous();
}

std::vector<Pass> passes_for(const FilterChain& chain, ConversionFusion fusion,
                             const UserKernelFor& user_kernel_for) {
  check_temporal_filters(chain);
  std::vector<Pass> passes{{conversion_name, ops::PointOp()}};
  for (int index = 0; index < std::ssize(chain); ++index) {
    const Filter& filter = chain[index];
    const FilterKind* kind = filter.kind();
    if (kind == nullptr) {
      if (std::optional<ops::UserKernel> kernel = user_kernel_for(filter)) {
        passes.push_back({filter.name(), std::move(*kernel), {index, 1}, filter.region()});
      }
      continue;
    }
    Operation operation = kind->prepare(filter.values());
    const bool converts = passes.size() == 1;
    Pass& last = passes.back();
    const bool is_fused = !filter.region() && !last.region &&
                          (!converts || fusion == ConversionFusion::fused) &&
                          fuse(last, operation, index);
    if (is_fused) {
      last.name = name_of_fused(chain, last.filters, converts);
    } else {
      passes.push_back({kind->name, std::move(operation), {index, 1}, filter.region()});
    }
  }
  return passes;
}

void check_regions(std::span<const Pass> passes, Size picture) {
  for (const Pass& pass : passes) {
    if (pass.region && !pass.allows_region_outside) {
      clipped_or_throw(*pass.region, picture, fmt::format("{}: region", pass.name));
    }
  }
}

std::vector<std::string> kernel_warnings(std::span<const Pass> passes) {
  std::vector<std::string> warnings;
  for (const Pass& pass : passes) {
    if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
      if (std::optional<std::string> warning = kernel->build->warning()) {
        warnings.push_back(std::move(*warning));
      }
    }
  }
  return warnings;
}

}  // namespace blitlens
