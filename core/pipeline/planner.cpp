#include "core/pipeline/planner.hpp"

#include <algorithm>

namespace blitlens {
namespace {

/// Of those that run the kernel, if there is one.
std::variant<const Strategy*, Refusal> best_strategy(Capabilities& capabilities,
                                                     const KernelSource* kernel = nullptr) {
  std::vector<const Strategy*> candidates;
  for (const Strategy& strategy : strategies()) {
    candidates.push_back(&strategy);
  }
  std::ranges::sort(candidates, {}, &Strategy::preference);

  Refusal last;
  // Where those begin that copy between OpenCL and the host. Asking opens OpenCL, so it waits.
  const auto first_copying = std::ranges::find_if(candidates, [](const Strategy* strategy) {
    return strategy->api == Api::opencl && strategy->exit == Exit::through_host;
  });
  for (auto place = candidates.begin(); place != candidates.end(); ++place) {
    if (place == first_copying && capabilities.opencl_shares_host_memory()) {
      std::ranges::sort(place, candidates.end(), {}, [](const Strategy* strategy) {
        return std::pair(!strategy->maps_memory, strategy->preference);
      });
    }
    const Strategy* candidate = *place;
    // OpenCL on the CPU does the CPU backend's work with copies on top, so only a kernel needs it.
    if (kernel != nullptr ? refusal_to_run(*kernel, *candidate).has_value()
                          : candidate->api == Api::opencl && !capabilities.opencl_runs_on_gpu()) {
      continue;
    }
    const std::optional<Refusal> refusal = capabilities.refusal_of(*candidate);
    if (!refusal) {
      return candidate;
    }
    last = *refusal;
  }
  if (kernel != nullptr) {
    return best_strategy(capabilities);  // whose supply says that it cannot run it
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

std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const Strategy& strategy) {
  if (backend_of(strategy).language == kernel.language) {
    return std::nullopt;
  }
  const bool is_cuda = kernel.language == KernelLanguage::cuda;
  return Refusal{
      fmt::format("{} is {} kernel, which {} cannot run", kernel.path.filename().string(),
                  is_cuda ? "a CUDA" : "an OpenCL", strategy.id),
      fmt::format("it needs one of the {}-* strategies", is_cuda ? "cuda" : "opencl")};
}

std::variant<Plan, Refusal> make_plan(const Settings& settings, Capabilities& capabilities,
                                      const KernelSupply& supply) {
  const auto own = std::ranges::find(settings.filters, nullptr, &Filter::kind);
  const auto choice =
      settings.strategy != nullptr
          ? named_strategy(*settings.strategy, capabilities)
          : best_strategy(capabilities,
                          own != settings.filters.end() ? own->kernel().get() : nullptr);
  if (const auto* refusal = std::get_if<Refusal>(&choice)) {
    return *refusal;
  }
  Plan plan{.strategy = std::get<const Strategy*>(choice),
            .overlap = settings.overlap,
            .colour = settings.colour,
            .inspection = settings.inspection};
  plan.passes =
      passes_for(settings.filters, plan.inspection.counts_levels ? Head::apart : Head::fused,
                 [&](const Filter& filter) { return supply(filter, *plan.strategy); });
  // Without filters, the one texture is the original too.
  plan.inspection.keeps_original = plan.inspection.keeps_original && plan.is_filtered();
  return plan;
}

}  // namespace blitlens
