#include "core/pipeline/planner.hpp"

#include <algorithm>

namespace blitlens {
namespace {

std::variant<const Strategy*, Refusal> best_strategy(Capabilities& capabilities) {
  std::vector<const Strategy*> candidates;
  for (const Strategy& strategy : strategies()) {
    candidates.push_back(&strategy);
  }
  std::ranges::sort(candidates, {}, &Strategy::preference);

  Refusal last;
  for (const Strategy* candidate : candidates) {
    // OpenCL on the CPU does the CPU backend's work, with copies on top.
    if (candidate->api == Api::opencl && !capabilities.opencl_runs_on_gpu()) {
      continue;
    }
    const std::optional<Refusal> refusal = capabilities.refusal_of(*candidate);
    if (!refusal) {
      return candidate;
    }
    last = *refusal;
  }
  return Refusal{fmt::format("no strategy works: {}", last.reason), last.fix};
}

std::variant<const Strategy*, Refusal> named_strategy(const Strategy& strategy,
                                                      Capabilities& capabilities) {
  if (const std::optional<Refusal> refusal = capabilities.refusal_of(strategy)) {
    return refusal_to_use(strategy, *refusal);
  }
  return &strategy;
}

}  // namespace

Refusal refusal_to_use(const Strategy& strategy, const Refusal& refusal) {
  return {fmt::format("{} is unavailable: {}", strategy.id, refusal.reason), refusal.fix};
}

std::variant<Plan, Refusal> make_plan(const Settings& settings, Capabilities& capabilities) {
  const auto choice = settings.strategy != nullptr
                          ? named_strategy(*settings.strategy, capabilities)
                          : best_strategy(capabilities);
  if (const auto* refusal = std::get_if<Refusal>(&choice)) {
    return *refusal;
  }
  Plan plan{.strategy = std::get<const Strategy*>(choice),
            .overlap = settings.overlap,
            .colour = settings.colour,
            .inspection = settings.inspection};
  // Without filters, the one texture is the original too.
  plan.inspection.keeps_original = plan.inspection.keeps_original && !settings.filters.empty();
  for (const Filter& filter : settings.filters) {
    plan.operations.push_back(filter.kind()->prepare(filter.values()));
  }
  return plan;
}

}  // namespace blitlens
