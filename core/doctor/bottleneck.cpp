#include "core/doctor/bottleneck.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/filters/spec.hpp"
#include "core/timing/units.hpp"

namespace blitlens {
namespace {

/// The share of a link's rate above which a copy counts as near the limit. Packet headers and
/// acknowledgements take much of the rest.
constexpr double near_limit = 0.6;

class BottleneckFinder {
 public:
  BottleneckFinder(const RunStatistics& run, const Diagnosis& machine, const Breakdown& shares)
      : run_(&run), machine_(&machine), shares_(shares) {}

  Bottleneck find() const {
    constexpr std::array subjects{"decoding", "transfer", "kernel time", "synchronisation",
                                  "the display"};
    const auto [kind, explanation] = find_limit();
    std::string subject = subjects.at(static_cast<std::size_t>(kind));
    if (keeps_up()) {
      return {kind, fmt::format("This run keeps up, and {} would limit it first: {}.", subject,
                                explanation)};
    }
    subject[0] = static_cast<char>(std::toupper(subject[0]));
    return {kind, fmt::format("{} limits this run: {}.", subject, explanation)};
  }

 private:
  bool is_in_time(Duration time) const { return time < run_->frame_interval * 0.8; }
  bool skips_frames() const { return run_->skipped_fraction > 0.1; }
  bool keeps_up() const {
    return run_->is_playing && !skips_frames() &&
           is_in_time(std::max({decode_time(), shares_.whole(), run_->draw}));
  }

  /// The decoder, the pipeline and the window work in parallel, so the slowest of them is the
  /// limit.
  std::pair<Bottleneck::Kind, std::string> find_limit() const {
    using enum Bottleneck::Kind;
    if (run_->is_playing) {
      const Duration slowest = std::max(decode_time(), shares_.whole());
      const bool loses_frames = skips_frames() && is_in_time(slowest);
      if (loses_frames || run_->draw > slowest) {
        return {display, explain_display(loses_frames)};
      }
      if (decode_time() > shares_.whole()) {
        return {decode, explain_decoding()};
      }
    }
    if (shares_.transfer >= std::max(shares_.kernel, shares_.synchronisation)) {
      return {transfer, explain_transfer()};
    }
    if (shares_.kernel >= shares_.synchronisation) {
      return {kernel, explain_kernels()};
    }
    return {synchronisation, explain_synchronisation()};
  }

  /// The decoding time per frame. Uses the mean, because a decoder's threads deliver in bursts.
  Duration decode_time() const {
    Duration total{};
    for (const StageSummary& row : run_->pipeline.stages) {
      total += row.stage.kind == StageKind::decode ? row.cpu.value_or(TimeDistribution{}).mean
                                                   : Duration{};
    }
    return total / run_->decoders;
  }

  const StageSummary& costliest(StageKind kind) const {
    return *std::ranges::max_element(run_->pipeline.stages, {}, [&](const StageSummary& row) {
      return row.stage.kind == kind ? row.cost() : Duration::min();
    });
  }

  /// The strategy that `auto` would prefer among the working ones that `suits` accepts. Null if the
  /// run already uses that strategy, or if there is none.
  const Strategy* better(const auto& suits) const {
    const Strategy* best = nullptr;
    for (const auto& [strategy, refusal] : machine_->probe_results) {
      if (!refusal && suits(*strategy) &&
          (best == nullptr || strategy->preference < best->preference)) {
        best = strategy;
      }
    }
    return best != run_->strategy ? best : nullptr;
  }

  std::string share_text(Duration part) const {
    return fmt::format("{} of {} ms", milliseconds_text(part), milliseconds_text(shares_.whole()));
  }

  std::string explain_display(bool loses_frames) const {
    if (loses_frames) {
      return fmt::format(
          "{} of the frames are ready in time and never shown; try a smaller window, or a screen "
          "that refreshes faster",
          percent_text(run_->skipped_fraction));
    }
    return fmt::format("drawing takes {} ms, and the strategy {} ms; try a smaller window",
                       milliseconds_text(run_->draw), milliseconds_text(shares_.whole()));
  }

  std::string explain_decoding() const {
    return fmt::format(
        "it takes {} ms a frame, and the strategy {} ms; try {}", milliseconds_text(decode_time()),
        milliseconds_text(shares_.whole()),
        run_->nvdec_is_turned_off ? "NVDEC" : "a lighter codec or a smaller picture");
  }

  std::string explain_transfer() const {
    const StageSummary& copy = costliest(StageKind::copy);
    const std::optional<LinkUse> use = machine_->system.links.use_by(copy);
    const bool is_near_limit = use && use->of_link() > near_limit;

    std::string finding = fmt::format("“{}” takes {}", copy.stage.name, share_text(copy.cost()));
    if (use) {
      finding += fmt::format(", at {} of {}{}", percent_text(use->of_link()),
                             use->of_pcie ? "the link" : "pinned bandwidth",
                             is_near_limit ? ", which is near its limit" : "");
    }
    std::vector<std::string> remedies = remedies_for(copy.stage, is_near_limit);
    if (remedies.empty()) {
      remedies.emplace_back("a smaller picture");
    }
    return fmt::format("{}; try {}", finding, fmt::join(remedies, " or "));
  }

  std::vector<std::string> remedies_for(const Stage& copy, bool is_near_limit) const {
    const Strategy& used = *run_->strategy;
    std::vector<std::string> remedies;
    const auto offer = [&](std::string_view what, const Strategy* strategy) {
      if (strategy != nullptr) {
        remedies.push_back(fmt::format("{} ({})", what, strategy->id));
      }
    };
    const bool is_pageable =
        copy.crosses_host() && (copy.from == Memory::host || copy.to == Memory::host);
    if (machine_->system.fact(backend_for(used.backend->memory).id, "shares_host_memory") ==
        "yes") {
      offer("mapped memory", better([](const Strategy& other) { return other.maps_memory; }));
    } else if (is_pageable && !is_near_limit) {
      offer("pinned memory", better([&](const Strategy& other) {
              return other.backend->memory == used.backend->memory &&
                     other.transfer_kind == used.transfer_kind;
            }));
    }
    if (!run_->overlap && used.pinned != nullptr) {
      remedies.emplace_back("overlap");
    }
    offer(used.transfer_kind == TransferKind::through_host ? "a registered strategy"
                                                           : "a direct strategy",
          better([&](const Strategy& other) { return other.transfer_kind > used.transfer_kind; }));
    if (run_->nvdec_is_turned_off && used.transfer_kind != TransferKind::through_host) {
      remedies.emplace_back("NVDEC, which needs no upload");
    }
    return remedies;
  }

  /// The strategy that `auto` picks, if its backend differs from the run's. Null otherwise, and
  /// when the chain has a user's kernel, which ties the run to its backend.
  const Strategy* other_backend() const {
    if (std::ranges::any_of(run_->pipeline.stages, [](const StageSummary& row) {
          return row.stage.name == kernel_filter_name;
        })) {
      return nullptr;
    }
    const Strategy* best = machine_->automatic;
    return best != nullptr && best->backend->memory != run_->strategy->backend->memory ? best
                                                                                       : nullptr;
  }

  std::string explain_kernels() const {
    const StageSummary& kernel = costliest(StageKind::kernel);
    std::string remedy =
        kernel.stage.name.starts_with("convert") ? "a smaller picture" : "a lighter filter";
    if (const Strategy* other = other_backend()) {
      remedy += fmt::format(", or {}", other->id);
    }
    return fmt::format("“{}” takes {}; try {}", kernel.stage.name, share_text(kernel.cost()),
                       remedy);
  }

  std::string explain_synchronisation() const {
    const Strategy* other = other_backend();
    return fmt::format(
        "{} go to launching work and to switching between the backend and OpenGL; {}",
        share_text(shares_.synchronisation),
        other != nullptr ? fmt::format("try {}", other->id)
                         : "that is a fixed cost, so try giving each frame more work");
  }

  const RunStatistics* run_;
  const Diagnosis* machine_;
  Breakdown shares_;
};

}  // namespace

std::optional<Bottleneck> find_bottleneck(const RunStatistics& run, const Diagnosis& machine) {
  const std::optional<Breakdown> shares = run.pipeline.breakdown;
  if (!shares || run.pipeline.stages.empty()) {
    return std::nullopt;
  }
  return BottleneckFinder(run, machine, *shares).find();
}

}  // namespace blitlens
