#include "core/doctor/bottleneck.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/filters/spec.hpp"
#include "core/gl/context.hpp"
#include "core/timing/units.hpp"

namespace blitlens {
namespace {

/// The share of a link's rate above which a copy counts as near the limit. Packet headers and
/// acknowledgements take much of the rest.
constexpr double near_limit = 0.6;

constexpr auto smaller_picture = "a smaller picture";

/// The copy that brings NVDEC's frame to the host, for a strategy that cannot read it in place.
bool is_download_from_nvdec(const Stage& stage, const Strategy& strategy) {
  return stage.from == Memory::cuda && stage.crosses_host() &&
         strategy.backend->memory != Memory::cuda;
}

/// Whether NVDEC's frames reach the strategy's kernels without passing through the host.
bool reads_nvdec_on_device(const Strategy& strategy) {
  return strategy.backend->memory == Memory::cuda ||
         (strategy.backend->memory == Memory::opencl &&
          strategy.transfer_kind != TransferKind::through_host);
}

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
  /// A second video's decoder and a program's function work beside the first decoder.
  Duration decode_time() const {
    Duration own{};
    Duration second{};
    Duration function{};
    for (const StageSummary& row : run_->pipeline.stages) {
      if (row.stage.kind == StageKind::decode) {
        Duration& decoder = row.stage.is_extra ? second : own;
        (row.stage.name == function_stage ? function : decoder) +=
            row.cpu.value_or(TimeDistribution{}).mean;
      }
    }
    return std::max({own / run_->decoders, second, function});
  }

  const StageSummary& costliest(StageKind kind) const {
    return *std::ranges::max_element(run_->pipeline.stages, {}, [&](const StageSummary& row) {
      return row.stage.kind == kind ? row.cost() : Duration::min();
    });
  }

  /// A user's kernel runs only on backends of its language.
  bool can_run_chain(const Strategy& other) const {
    return other.backend->language == run_->strategy->backend->language ||
           std::ranges::none_of(run_->pipeline.stages, [](const StageSummary& row) {
             return row.stage.name == kernel_filter_name;
           });
  }

  /// Whether the strategy's shaders would run on the CPU, where they are slower than its filters.
  bool is_emulated(const Strategy& strategy) const {
    return strategy.backend->memory == Memory::gl &&
           gl::is_software(machine_->system.fact("gl", "renderer"));
  }

  /// Whether the run already has the strategy that `auto` takes for frames in host memory.
  bool has_best_for_host_frames() const {
    const Strategy& used = *run_->strategy;
    return used.leads_for_host_frames && !is_emulated(used) &&
           std::ranges::none_of(run_->pipeline.stages, [&](const StageSummary& row) {
             return is_download_from_nvdec(row.stage, used);
           });
  }

  /// The strategy that `auto` would prefer among the working ones that `suits` accepts. Null if the
  /// run already uses that strategy, or if there is none.
  const Strategy* better(const auto& suits) const {
    const Strategy* best = nullptr;
    for (const auto& [strategy, refusal] : machine_->probe_results) {
      if (!refusal && !is_emulated(*strategy) && can_run_chain(*strategy) && suits(*strategy) &&
          (best == nullptr || strategy->preference < best->preference)) {
        best = strategy;
      }
    }
    return best != run_->strategy ? best : nullptr;
  }

  std::string share_text(Duration part) const {
    // A stage that overlaps the previous frame can last longer than the frame's own time.
    return fmt::format("{} of {} ms", part < shares_.whole() ? milliseconds_text(part) : "all",
                       milliseconds_text(shares_.whole()));
  }

  std::string explain_display(bool loses_frames) const {
    if (loses_frames) {
      // Any screen keeps up with 60 frames a second.
      const bool outruns_screen =
          in_seconds(run_->frame_interval) < 1 / 61.0 && is_in_time(run_->draw);
      return fmt::format("{} of the frames are ready in time and never shown; try {}",
                         percent_text(run_->skipped_fraction),
                         outruns_screen ? "a screen that refreshes faster" : "a smaller window");
    }
    return fmt::format("drawing takes {} ms, and the strategy {} ms; try a smaller window",
                       milliseconds_text(run_->draw), milliseconds_text(shares_.whole()));
  }

  std::string explain_decoding() const {
    const std::string_view stage = costliest(StageKind::decode).stage.name;
    std::string_view remedy = "a lighter codec or a smaller picture";
    if (stage == function_stage) {
      remedy = "making the program's function faster";
    } else if (stage == repack_stage) {
      remedy = "a pixel format that needs no repacking";
    } else if (stage == to_cache_stage) {
      remedy = "turning the frame cache off";
    } else if (run_->nvdec_is_turned_off) {
      remedy = "NVDEC";
    } else if (run_->is_uncompressed) {
      remedy = "a faster disk or a smaller picture";
    }
    return fmt::format("it takes {} ms a frame, and the strategy {} ms; try {}",
                       milliseconds_text(decode_time()), milliseconds_text(shares_.whole()),
                       remedy);
  }

  std::string explain_transfer() const {
    const StageSummary& copy = costliest(StageKind::copy);
    Links links = machine_->system.links;
    links.include(run_->pipeline.stages);
    const std::optional<LinkUse> use = links.use_by(copy);
    const bool is_near_limit = use && use->of_link() > near_limit;

    std::string finding = fmt::format("“{}” takes {}", copy.stage.name, share_text(copy.cost()));
    if (use) {
      finding += fmt::format(", at {} of {}{}", percent_text(use->of_link()),
                             use->pcie ? "the link" : "the peak rate",
                             is_near_limit ? ", which is near its limit" : "");
    }
    std::vector<std::string> remedies = remedies_for(copy, is_near_limit);
    if (remedies.empty()) {
      remedies.emplace_back(smaller_picture);
    }
    return fmt::format("{}; try {}", finding, fmt::join(remedies, " or "));
  }

  /// Whether a copy brings the source to the kernels, as opposed to taking their result away.
  bool is_input(const StageSummary& copy) const {
    const auto& stages = run_->pipeline.stages;
    const auto first_kernel = std::ranges::find_if(stages, [](const StageSummary& row) {
      return row.stage.kind == StageKind::kernel && !row.stage.is_extra;
    });
    return first_kernel != stages.end() && &copy < &*first_kernel;
  }

  /// What would remove work that the texture does not need.
  std::string remedy_for_extra_work() const {
    const bool deinterlaces = std::ranges::any_of(
        run_->pipeline.stages, [](const auto& row) { return row.stage.name == "deinterlace"; });
    return deinterlaces ? "turning off deinterlacing, or any comparison, histogram or scope"
                        : "turning off the comparison, histogram, scope or difference that adds it";
  }

  std::vector<std::string> remedies_for(const StageSummary& summary, bool is_near_limit) const {
    const Stage& copy = summary.stage;
    if (copy.is_extra) {
      return {remedy_for_extra_work()};
    }
    const Strategy& used = *run_->strategy;
    std::vector<std::string> remedies;
    const auto offer = [&](std::string_view what, const auto& suits) {
      if (const Strategy* strategy = better(suits)) {
        remedies.push_back(fmt::format("{} ({})", what, strategy->id));
      }
    };
    if (is_input(summary) && is_download_from_nvdec(copy, used)) {
      offer("reading NVDEC's frames on the device", reads_nvdec_on_device);
      remedies.emplace_back("software decoding");
      return remedies;
    }

    const auto has_same_memory = [&](const Strategy& other) {
      return other.backend->memory == used.backend->memory;
    };
    const bool is_pageable =
        copy.crosses_host() && (copy.from == Memory::host || copy.to == Memory::host);
    if (copy.to != Memory::gl &&
        machine_->system.fact(system_key(), "shares_host_memory") == "yes") {
      offer("mapped memory", [&](const Strategy& other) {
        return !used.maps_memory && other.maps_memory && has_same_memory(other);
      });
    } else if (is_pageable && !is_near_limit) {
      offer("pinned memory", [&](const Strategy& other) {
        return has_same_memory(other) && other.transfer_kind == used.transfer_kind &&
               (other.pinned != nullptr || is_on_host(other.backend->memory));
      });
    }
    if (run_->is_playing && !run_->overlap && used.pinned != nullptr) {
      remedies.emplace_back("overlap");
    }
    if (!is_input(summary)) {
      offer(used.transfer_kind == TransferKind::through_host ? "a registered strategy"
                                                             : "a direct strategy",
            [&](const Strategy& other) { return other.transfer_kind > used.transfer_kind; });
    } else if (run_->nvdec_is_turned_off && reads_nvdec_on_device(used)) {
      remedies.emplace_back("NVDEC, which needs no upload");
    }
    return remedies;
  }

  /// The system's component that runs the kernels.
  std::string_view system_key() const { return backend_for(run_->strategy->backend->memory).id; }

  /// The strategy that `auto` picks, if its backend differs from the run's and can run the chain.
  /// Null otherwise.
  const Strategy* other_backend() const {
    const Strategy* best = machine_->automatic;
    const bool suits = best != nullptr && can_run_chain(*best) && !has_best_for_host_frames() &&
                       best->backend->memory != run_->strategy->backend->memory;
    return suits ? best : nullptr;
  }

  std::string explain_kernels() const {
    const StageSummary& kernel = costliest(StageKind::kernel);
    std::string remedy = kernel.stage.filters.count > 0 ? "a lighter filter" : smaller_picture;
    if (kernel.stage.is_extra) {
      remedy = remedy_for_extra_work();
    } else if (kernel.stage.name.starts_with("convert")) {  // fused filters add little to it
      remedy = smaller_picture;
    }
    if (const Strategy* other = other_backend()) {
      remedy += fmt::format(", or {}", other->id);
    }
    return fmt::format("“{}” takes {}; try {}", kernel.stage.name, share_text(kernel.cost()),
                       remedy);
  }

  std::string explain_synchronisation() const {
    const std::string share = share_text(shares_.synchronisation);
    const auto& stages = run_->pipeline.stages;
    const auto wait = std::ranges::find(stages, free_texture_stage,
                                        [](const StageSummary& row) { return row.stage.name; });
    if (wait != stages.end() && 2 * wait->cost() > shares_.synchronisation) {
      return share +
             " go to waiting until OpenGL has finished with an earlier texture; try a smaller "
             "window";
    }
    const Strategy& used = *run_->strategy;
    if (is_on_host(used.backend->memory)) {
      return share + " go to waiting for OpenGL, which also draws the window; try a smaller window";
    }
    if (used.backend->memory == Memory::gl) {
      return share +
             " go to launching work and to waiting for OpenGL to start it; try closing other "
             "programs that draw";
    }
    const bool switches = used.transfer_kind != TransferKind::through_host ||
                          machine_->system.shares_gpu_with_gl(system_key());
    const std::string_view api = name(used.backend->memory);
    const Strategy* other = other_backend();
    return fmt::format("{} go to launching work and to {}; {}", share,
                       switches ? fmt::format("switching the GPU between {} and OpenGL", api)
                                : fmt::format("waiting for {} and OpenGL to start it", api),
                       other != nullptr
                           ? fmt::format("try {}", other->id)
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
