#include "core/playback/fallback_policy.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/device_call.hpp"

namespace blitlens {

void FallbackPolicy::configure(Settings settings) {
  settings.allows_regions_outside = true;  // a region may carry over to a smaller file
  settings_changed_ = settings_changed_ || settings != settings_;
  settings_ = std::move(settings);
  std::erase_if(timed_out_, [this](const KernelReport& report) {
    return std::ranges::count(settings_.filters, report.source, &Filter::kernel) == 0;
  });
}

std::vector<KernelReport> FallbackPolicy::kernels() const {
  std::vector<KernelReport> reports = kernels_;
  for (KernelReport& report : reports) {
    if (report.state == KernelReport::State::running) {
      report.message = pipeline_->kernel_builds().warning(report.source->path).value_or("");
    }
  }
  return reports;
}

bool FallbackPolicy::has_new_settings() const {
  return settings_changed_ || std::ranges::any_of(kernels_, [this](const KernelReport& kernel) {
           return kernel.state == KernelReport::State::compiling &&
                  !pipeline_->kernel_builds().is_compiling(kernel.source);
         });
}

bool FallbackPolicy::apply_settings() {
  if (!has_new_settings()) {
    return false;
  }
  settings_changed_ = false;
  const Strategy* before = pipeline_->strategy();
  try {
    configure_with(settings_.strategy);
    reported_unavailable_ = nullptr;
  } catch (const Unavailable& refused) {
    configure_with(nullptr);
    if (reported_unavailable_ != settings_.strategy || settings_.strategy == nullptr) {
      reported_unavailable_ = settings_.strategy;
      notify_(fmt::format("{}. Using {} instead.", refused.what(), pipeline_->strategy()->id));
    }
  }
  current_->set_needs_rendering(true);
  return pipeline_->strategy() != before;
}

bool FallbackPolicy::is_compiling() const {
  return std::ranges::count(kernels_, KernelReport::State::compiling, &KernelReport::state) > 0;
}

void FallbackPolicy::move_to(const DeviceChoice& devices) {
  current_->release();
  pipeline_->move_to(devices);
  failures_.clear();
  reported_unavailable_ = nullptr;
  settings_changed_ = true;
}

void FallbackPolicy::retry_if_all_failed() {
  if (all_failed_) {
    all_failed_ = false;
    current_->set_needs_rendering(false);  // the current frame may be what made them all fail
    pipeline_->prober().forget();
    failures_.clear();
    reported_unavailable_ = nullptr;
  }
}

std::optional<std::string> FallbackPolicy::recover_from(const std::exception& error) {
  const Strategy& failed = *pipeline_->strategy();
  current_->set_needs_rendering(true);

  const BackendInfo& nvdec_backend = backend_for(Memory::cuda);
  std::optional<std::string> nvdec_failure;
  std::string lost_backends;
  for (const BackendInfo* backend : backend_table()) {
    if (const std::optional<Refusal> loss = disable_if_lost(*backend, failed)) {
      lost_backends += fmt::format(" {} is lost until Blitlens is restarted.", backend->name);
      nvdec_failure = backend == &nvdec_backend ? loss->reason : nvdec_failure;
    }
  }

  // Strategies of other backends call CUDA only to fetch a frame from NVDEC.
  if (failed.backend != &nvdec_backend && dynamic_cast<const CudaError*>(&error) != nullptr) {
    return nvdec_failure.value_or(error.what());
  }
  replace_strategy(failed, error.what(), lost_backends);
  return nvdec_failure;
}

std::optional<Refusal> FallbackPolicy::disable_if_lost(const BackendInfo& backend,
                                                       const Strategy& failed) {
  if (backend.disable_if_lost == nullptr || pipeline_->kernel_monitor().is_stuck()) {
    return std::nullopt;
  }
  const std::optional<Refusal> loss = backend.disable_if_lost(pipeline_->backends());
  for (const Strategy& strategy : strategies()) {
    if (loss && strategy.backend == &backend && &strategy != &failed) {
      mark_unavailable(strategy, *loss);
    }
  }
  return loss;
}

void FallbackPolicy::disable_kernel(const KernelTimeout& timeout) {
  for (const KernelReport& kernel : kernels_) {
    if (kernel.source->path == timeout.kernel() &&
        std::ranges::count(settings_.filters, kernel.source, &Filter::kernel) > 0) {
      timed_out_.push_back({kernel.source, KernelReport::State::timed_out, false, timeout.what()});
    }
  }
  pipeline_->kernel_builds().forget_last_good(timeout.kernel());
  settings_changed_ = true;
  if (!pipeline_->kernel_monitor().is_stuck()) {
    apply_settings();
    return;
  }

  pipeline_->defer_destruction(current_->release());
  for (const Strategy& strategy : strategies()) {
    if (strategy.backend->uses_device()) {
      mark_unavailable(strategy, pipeline_->prober().refusal_of(strategy).value_or(Refusal{}));
    }
  }
  reported_unavailable_ = settings_.strategy;
  apply_settings();
  notify_(
      fmt::format("{} does not end, and occupies its device until Blitlens is restarted. "
                  "Using {} instead.",
                  timeout.kernel().filename().string(), pipeline_->strategy()->id));
}

void FallbackPolicy::configure_with(const Strategy* strategy) {
  Settings settings = settings_;
  settings.strategy = strategy;
  kernels_.clear();
  pipeline_->configure(settings, [this](const Filter& filter, const Strategy& chosen) {
    auto [kernel, report] = build_for(filter, chosen);
    kernels_.push_back(std::move(report));
    return std::move(kernel);
  });
}

KernelBuilds::Newest FallbackPolicy::build_for(const Filter& filter, const Strategy& strategy) {
  if (const auto timed_out = std::ranges::find(timed_out_, filter.kernel(), &KernelReport::source);
      timed_out != timed_out_.end()) {
    return {std::nullopt, *timed_out};
  }
  if (const std::optional<Refusal> refusal = refusal_to_run(*filter.kernel(), strategy)) {
    return {std::nullopt, refused_kernel_report(filter.kernel(), *refusal)};
  }
  return pipeline_->kernel_builds().newest(filter);
}

void FallbackPolicy::replace_strategy(const Strategy& failed, std::string_view error,
                                      std::string_view lost_backends) {
  const std::string message =
      fmt::format("{} failed{}: {}.{}", failed.id, running_kernels(), error, lost_backends);
  mark_unavailable(failed, {std::string(error), "restart Blitlens"});
  reported_unavailable_ = settings_.strategy;
  // A strategy that passes its probe may still fail to set up. It is then ruled out, and the next
  // attempt picks another.
  for (std::size_t left = strategies().size(); left > 0; --left) {
    if (!refusal_from([this] { configure_with(nullptr); })) {
      notify_(fmt::format("{} Using {} instead.", message, pipeline_->strategy()->id));
      return;
    }
  }
  all_failed_ = true;
  throw Error("{} No other strategy works.", message);
}

void FallbackPolicy::mark_unavailable(const Strategy& strategy, const Refusal& refusal) {
  pipeline_->prober().mark_failed(strategy, refusal);
  if (std::ranges::count(failures_, &strategy, &ProbeResult::strategy) == 0) {
    failures_.push_back({&strategy, refusal});
  }
}

/// Names the running user kernels for an error message, as in " with edge.cu running". A user
/// kernel is the likeliest cause of a fault.
std::string FallbackPolicy::running_kernels() const {
  std::vector<std::string> names;
  for (const KernelReport& kernel : kernels_) {
    if (kernel.state == KernelReport::State::running || kernel.runs_earlier_build) {
      names.push_back(kernel.source->path.filename());
    }
  }
  return names.empty() ? "" : fmt::format(" with {} running", fmt::join(names, " and "));
}

}  // namespace blitlens
