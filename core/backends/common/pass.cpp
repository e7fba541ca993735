#include "core/backends/common/pass.hpp"

#include <mutex>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace blitlens {
namespace {

constexpr std::string_view conversion_name = "convert";

/// Such as "convert+invert", or "5 filters" where the names would crowd the overlay.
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
  // Ledgers outlive the plan. There are few such names, so they are all kept.
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return *names.insert(std::move(name)).first;
}

/// False if the operation needs a pass of its own.
bool fuse(Pass& pass, const Operation& operation, int place) {
  const auto* first = std::get_if<ops::PointOp>(&pass.operation);
  const auto* second = std::get_if<ops::PointOp>(&operation);
  if (first == nullptr || second == nullptr || pass.filters.first + pass.filters.count != place) {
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

std::vector<Pass> passes_for(const FilterChain& chain, Head head,
                             const UserKernelFor& user_kernel_for) {
  check_temporal_filters(chain);
  std::vector<Pass> passes{{conversion_name, ops::PointOp()}};
  for (int place = 0; place < std::ssize(chain); ++place) {
    const Filter& filter = chain[place];
    const FilterKind* kind = filter.kind();
    if (kind == nullptr) {
      if (std::optional<ops::UserKernel> kernel = user_kernel_for(filter)) {
        passes.push_back({filter.name(), std::move(*kernel), {place, 1}});
      }
      continue;
    }
    Operation operation = kind->prepare(filter.values());
    const bool converts = passes.size() == 1;
    if (Pass& last = passes.back();
        (!converts || head == Head::fused) && fuse(last, operation, place)) {
      last.name = name_of_fused(chain, last.filters, converts);
    } else {
      passes.push_back({kind->name, std::move(operation), {place, 1}});
    }
  }
  return passes;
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
