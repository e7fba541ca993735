#include <set>

#include "core/filters/user_kernels/kernel_file.hpp"
#include "core/render/planner.hpp"
#include "tests/properties/properties.hpp"

namespace blitlens::test {
namespace {

struct AnyCapabilities final : Capabilities {
  AnyCapabilities() {
    const int scarcity = any_between(1, 12);
    for (const Strategy& strategy : strategies()) {
      if (any_between(1, scarcity) == 1) {
        working.insert(&strategy);
      }
    }
  }

  std::optional<Refusal> refusal_of(const Strategy& strategy) override {
    asked.push_back(&strategy);
    return working.contains(&strategy) ? std::nullopt : std::optional(Refusal{"broken", "mend"});
  }
  DeviceTraits traits_of(const BackendInfo& backend) override {
    return backend.memory == Memory::opencl ? DeviceTraits{.is_gpu = has_gpu}
                                            : DeviceTraits{.is_gpu = backend.uses_device()};
  }

  /// The id of the most preferred working strategy that satisfies `fits`, or an empty string.
  std::string best(const auto& fits) const {
    const Strategy* found = nullptr;
    for (const Strategy* strategy : working) {
      if (fits(*strategy) && (found == nullptr || strategy->preference < found->preference)) {
        found = strategy;
      }
    }
    return found != nullptr ? std::string(found->id) : "";
  }
  std::string best_without_kernel() const {
    return best(
        [this](const Strategy& each) { return has_gpu || each.backend->memory != Memory::opencl; });
  }

  std::set<const Strategy*> working;
  bool has_gpu = any_flag();
  std::vector<const Strategy*> asked;
};

/// The id of the planned strategy, or an empty string if the planner refuses.
std::string planned_id(const Settings& settings, AnyCapabilities& capabilities) {
  const auto plan =
      make_plan(settings, capabilities, [](const auto&, const auto&) { return std::nullopt; });
  return std::holds_alternative<Plan>(plan) ? std::string(std::get<Plan>(plan).strategy->id) : "";
}

RC_GTEST_PROP(PlannerProperties, ANamedStrategyIsUsedOrRefusedAndNoOtherIsTried, ()) {
  AnyCapabilities capabilities;
  const Strategy& named = any_of(strategies());
  const std::string id = planned_id({&named}, capabilities);
  RC_ASSERT(id == (capabilities.working.contains(&named) ? named.id : ""));
  RC_ASSERT(capabilities.asked == std::vector{&named});
}

RC_GTEST_PROP(PlannerProperties, AutoIsTheBestThatWorksAndNoWorseOneIsTried, ()) {
  AnyCapabilities capabilities;
  const std::string id = planned_id({}, capabilities);
  RC_ASSERT(id == capabilities.best_without_kernel());
  for (const Strategy* asked : capabilities.asked) {
    const bool is_worse = !id.empty() && asked->preference > find_strategy(id)->preference;
    RC_ASSERT(!is_worse);
  }
}

RC_GTEST_PROP(PlannerProperties, AutoRunsTheFirstKernelIfAnythingCan, ()) {
  AnyCapabilities capabilities;
  const bool is_cuda = any_flag();
  const FilterChain chain{Filter::parse("invert"),
                          Filter(parse_kernel("", is_cuda ? "a.cu" : "a.cl")),
                          Filter(parse_kernel("", any_flag() ? "b.cu" : "b.cl"))};
  const std::string runner = capabilities.best([&](const Strategy& each) {
    return each.backend == (is_cuda ? &cuda_backend : &opencl_backend);
  });
  const std::string id = planned_id({nullptr, chain}, capabilities);
  RC_ASSERT(id == (runner.empty() ? capabilities.best_without_kernel() : runner));
}

RC_GTEST_PROP(PlannerProperties, PassesRunEveryFilterOnceAndInOrder, ()) {
  AnyCapabilities capabilities;
  Settings settings{&any_of(strategies())};
  capabilities.working.insert(settings.strategy);
  settings.inspection.keeps_original = any_flag();
  settings.inspection.analyses.set(Analysis::histogram, any_flag());
  for (int n = any_between(0, 10); n > 0; --n) {
    if (const FilterKind& kind = any_of(filter_catalogue());
        !kind.needs_previous || !needs_previous(settings.filters)) {
      settings.filters.emplace_back(kind);
    }
  }
  const Plan plan = std::get<Plan>(make_plan(settings, capabilities));

  const std::set<std::string_view> per_pixel{"levels", "threshold", "grayscale", "invert",
                                             "difference"};
  int next = 0;
  for (const Pass& pass : plan.passes) {
    RC_ASSERT(pass.filters.first == next);
    const bool is_shared = pass.filters.count > 1 || &pass == plan.passes.data();
    for (int i = 0; i < pass.filters.count; ++i, ++next) {
      RC_ASSERT(!is_shared || per_pixel.contains(settings.filters.at(next).name()));
    }
  }
  RC_ASSERT(next == std::ssize(settings.filters));
  RC_ASSERT(!settings.inspection.analyses.has(Analysis::histogram) ||
            plan.passes.front().filters.count == 0);
  RC_ASSERT(plan.inspection.keeps_original == (settings.inspection.keeps_original && next > 0));
}

}  // namespace
}  // namespace blitlens::test
