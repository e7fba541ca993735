#include "core/render/planner.hpp"

#include <algorithm>

#include "core/backends/common/growing_buffer.hpp"
#include "core/filters/analyses/analysis_table.hpp"
#include "core/process/backend_choice.hpp"

namespace blitlens {
namespace {

/// The first strategy that works among the preferred backends, or else among all.
std::variant<const Strategy*, Refusal> best_strategy(Capabilities& capabilities,
                                                     const BackendPreference& preference,
                                                     const FrameTraits& frames) {
  std::vector<const Strategy*> order;
  for (const Strategy& strategy : strategies()) {
    order.push_back(&strategy);
  }
  std::ranges::sort(order, {}, [&](const Strategy* strategy) {
    const bool leads = frames.is_on_host && strategy->leads_for_host_frames;
    return std::pair(!leads, strategy->preference);
  });
  // A chain may need any working format, and this is the largest.
  const std::size_t image_bytes = aligned_pitch({rgba32f, frames.size}) * frames.size.height;

  Refusal last;
  bool prefers_mapping = false;
  for (auto next = order.begin(); next != order.end(); ++next) {
    // Querying a device's traits opens the device, so delay that until its strategies are reached.
    const auto traits = [&] { return capabilities.traits_of(*(*next)->backend); };
    if (!is_candidate(*(*next)->backend, preference, traits) ||
        image_bytes > traits().largest_image_bytes) {
      continue;
    }
    if (!prefers_mapping && (*next)->transfer_kind == TransferKind::through_host &&
        traits().shares_host_memory) {
      prefers_mapping = true;
      const BackendInfo* backend = (*next)->backend;
      std::ranges::sort(next, order.end(), {}, [backend](const Strategy* strategy) {
        const bool goes_first = strategy->maps_memory && strategy->backend == backend;
        return std::pair(!goes_first, strategy->preference);
      });
    }
    const std::optional<Refusal> refusal = capabilities.refusal_of(**next);
    if (!refusal) {
      return *next;
    }
    last = *refusal;
  }
  if (preference != BackendPreference()) {
    return best_strategy(capabilities, {}, frames);
  }
  return Refusal{fmt::format("no strategy works: {}", last.reason), last.fix};
}

std::variant<const Strategy*, Refusal> named_strategy(const Strategy& strategy,
                                                      Capabilities& capabilities) {
  if (const std::optional<Refusal> refusal = capabilities.refusal_of(strategy)) {
    return refusal_to_use(strategy.id, *refusal);
  }
  return &strategy;
}

}  // namespace

std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const Strategy& strategy) {
  return refusal_to_run(kernel, *strategy.backend, strategy.id);
}

std::variant<Plan, Refusal> make_plan(const Settings& settings, Capabilities& capabilities,
                                      const KernelSupply& supply, const FrameTraits& frames) {
  const auto choice =
      settings.strategy != nullptr
          ? named_strategy(*settings.strategy, capabilities)
          : best_strategy(capabilities,
                          BackendPreference::of(settings.filters, settings.source_memory), frames);
  if (const auto* refusal = std::get_if<Refusal>(&choice)) {
    return *refusal;
  }
  Plan plan{.strategy = std::get<const Strategy*>(choice),
            .overlap = settings.overlap,
            .colour = settings.colour,
            .inspection = settings.inspection,
            .deinterlace = settings.deinterlace,
            .filtered_sides = settings.filtered_sides};
  const bool reads_unfiltered =
      any_reads(plan.inspection.analyses, AnalysisInputs::filtered_and_unfiltered);
  plan.passes = passes_for(settings.filters,
                           reads_unfiltered ? ConversionFusion::separate : ConversionFusion::fused,
                           [&](const Filter& filter) { return supply(filter, *plan.strategy); });
  for (Pass& pass : plan.passes) {
    pass.allows_region_outside = settings.allows_regions_outside;
  }
  // Without filters, the output texture is already the original.
  plan.inspection.keeps_original = plan.inspection.keeps_original && plan.is_filtered();
  return plan;
}

}  // namespace blitlens
