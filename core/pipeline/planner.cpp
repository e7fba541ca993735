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

bool Plan::downloads(Memory source) const {
  return source == Memory::cuda && strategy->api != Api::cuda;
}

std::uint64_t Plan::host_bytes(Memory source, const PictureFormat& format) const {
  const bool is_on_host_first = is_on_host(source) || downloads(source);
  const bool uploads = is_on_host_first && strategy->api != Api::cpu;
  int result_crossings = 0;
  if (strategy->exit == Exit::through_host) {
    result_crossings = strategy->api == Api::cpu ? 1 : 2;
  }
  return (downloads(source) ? format.bytes() : 0) + (uploads ? format.bytes() : 0) +
         (result_crossings * rgba_bytes(format.size));
}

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
  Plan plan{.strategy = std::get<const Strategy*>(choice)};
  for (const Filter& filter : settings.filters) {
    plan.operations.push_back(filter.prepare());
  }
  return plan;
}

}  // namespace blitlens
