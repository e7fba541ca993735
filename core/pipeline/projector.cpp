#include "core/pipeline/projector.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/device_call.hpp"
#include "core/cuda/health.hpp"

namespace blitlens {

void Projector::configure(Settings settings) {
  settings_changed_ = settings_changed_ || settings != settings_;
  settings_ = std::move(settings);
  std::erase_if(timed_out_, [this](const KernelReport& report) {
    return std::ranges::count(settings_.filters, report.source, &Filter::kernel) == 0;
  });
}

std::vector<KernelReport> Projector::kernels() const {
  std::vector<KernelReport> reports = kernels_;
  for (KernelReport& report : reports) {
    if (report.state == KernelReport::State::running) {
      report.message = pipeline_->kernel_builds().warning(report.source->path).value_or("");
    }
  }
  return reports;
}

bool Projector::has_new_settings() const {
  return settings_changed_ || std::ranges::any_of(kernels_, [this](const KernelReport& kernel) {
           return kernel.state == KernelReport::State::compiling &&
                  !pipeline_->kernel_builds().is_compiling(kernel.source);
         });
}

bool Projector::apply_settings() {
  if (!has_new_settings()) {
    return false;
  }
  settings_changed_ = false;
  const Strategy* before = pipeline_->strategy();
  try {
    configure_with(settings_.strategy);
    refused_ = nullptr;
  } catch (const Unavailable& refused) {
    configure_with(nullptr);
    if (std::exchange(refused_, settings_.strategy) != settings_.strategy ||
        settings_.strategy == nullptr) {
      notify_(fmt::format("{}. Using {} instead.", refused.what(), pipeline_->strategy()->id));
    }
  }
  current_is_drawn_ = false;
  return pipeline_->strategy() != before;
}

bool Projector::is_compiling() const {
  return std::ranges::count(kernels_, KernelReport::State::compiling, &KernelReport::state) > 0;
}

void Projector::move_to(const DeviceChoice& devices) {
  current_.reset();
  pipeline_->move_to(devices);
  failures_.clear();
  refused_ = nullptr;
  settings_changed_ = true;
}

void Projector::try_afresh_if_stranded() {
  if (std::exchange(is_stranded_, false)) {
    current_is_drawn_ = true;  // it may be what they all failed at
    pipeline_->prober().forget();
    failures_.clear();
    refused_ = nullptr;
  }
}

void Projector::load(Frame frame) {
  current_ = std::move(frame);
  current_is_drawn_ = false;
}

bool Projector::project(Clock::time_point deadline) {
  // With no strategy, `apply_settings` has said that nothing works.
  if (pipeline_->strategy() == nullptr || !current_) {
    return false;
  }
  const bool was_slow = !std::exchange(current_is_drawn_, true) && pipeline_->submit(*current_);
  pipeline_->publish_by(deadline);
  return was_slow;
}

std::optional<std::string> Projector::recover_from(const std::exception& error) {
  const Strategy& failed = *pipeline_->strategy();
  current_is_drawn_ = false;

  const std::optional<Refusal> loss = pipeline_->kernel_monitor().is_stuck()
                                          ? std::nullopt
                                          : cuda::rule_out_if_lost(pipeline_->backends());
  for (const Strategy& strategy : strategies()) {
    if (loss && strategy.api == Api::cuda && &strategy != &failed) {
      rule_out(strategy, *loss);
    }
  }

  // Only a frame from NVDEC makes the other strategies call CUDA.
  const bool is_nvdecs =
      failed.api != Api::cuda && dynamic_cast<const CudaError*>(&error) != nullptr;
  if (!is_nvdecs) {
    replace_strategy(failed, error.what(),
                     loss ? " CUDA is lost until Blitlens is restarted." : "");
  }
  if (loss) {
    return loss->reason;
  }
  return is_nvdecs ? std::optional<std::string>(error.what()) : std::nullopt;
}

void Projector::leave_out(const KernelTimeout& timeout) {
  for (const KernelReport& kernel : kernels_) {
    if (kernel.source->path == timeout.kernel() &&
        std::ranges::count(settings_.filters, kernel.source, &Filter::kernel) > 0) {
      timed_out_.push_back({kernel.source, KernelReport::State::timed_out, false, timeout.what()});
    }
  }
  pipeline_->kernel_builds().distrust(timeout.kernel());
  settings_changed_ = true;
  if (!pipeline_->kernel_monitor().is_stuck()) {
    apply_settings();
    return;
  }

  pipeline_->set_aside(std::exchange(current_, std::nullopt));
  for (const Strategy& strategy : strategies()) {
    if (strategy.api != Api::cpu) {
      rule_out(strategy, pipeline_->prober().refusal_of(strategy).value_or(Refusal{}));
    }
  }
  refused_ = settings_.strategy;
  apply_settings();
  notify_(
      fmt::format("{} does not end, and occupies its device until Blitlens is restarted. "
                  "Using {} instead.",
                  timeout.kernel().filename().string(), pipeline_->strategy()->id));
}

void Projector::probe(std::optional<Point> pixel) {
  if (std::exchange(probed_, pixel) != pixel) {
    read_from_.reset();
  }
}

void Projector::update_reading(Duration oldest) {
  const auto now = Clock::now();
  if (!probed_) {
    reading_.reset();
  } else if (read_from_ != pipeline_->published() && (!read_from_ || now - read_at_ >= oldest)) {
    read_from_ = pipeline_->published();
    read_at_ = now;
    reading_ = pipeline_->read_pixel(*probed_);
  }
}

void Projector::configure_with(const Strategy* strategy) {
  Settings settings = settings_;
  settings.strategy = strategy;
  kernels_.clear();
  pipeline_->configure(settings, [this](const Filter& filter, const Strategy& chosen) {
    if (const auto late = std::ranges::find(timed_out_, filter.kernel(), &KernelReport::source);
        late != timed_out_.end()) {
      kernels_.push_back(*late);
      return std::optional<ops::UserKernel>();
    }
    auto [kernel, report] = pipeline_->kernel_builds().newest(filter, chosen);
    kernels_.push_back(std::move(report));
    return std::move(kernel);
  });
}

void Projector::replace_strategy(const Strategy& failed, std::string_view error,
                                 std::string_view aftermath) {
  const std::string news =
      fmt::format("{} failed{}: {}.{}", failed.id, running_kernels(), error, aftermath);
  rule_out(failed, {std::string(error), "restart Blitlens"});
  refused_ = settings_.strategy;
  // One that passes its trial may yet fail to set up, and is then ruled out.
  for (std::size_t left = strategies().size(); left > 0; --left) {
    if (!refusal_from([this] { configure_with(nullptr); })) {
      notify_(fmt::format("{} Using {} instead.", news, pipeline_->strategy()->id));
      return;
    }
  }
  is_stranded_ = true;
  throw Error("{} No other strategy works.", news);
}

void Projector::rule_out(const Strategy& strategy, const Refusal& refusal) {
  pipeline_->prober().condemn(strategy, refusal);
  if (std::ranges::count(failures_, &strategy, &Verdict::strategy) == 0) {
    failures_.push_back({&strategy, refusal});
  }
}

/// Such as " with edge.cu running", since a user's kernel is the likeliest cause of a fault.
std::string Projector::running_kernels() const {
  std::vector<std::string> names;
  for (const KernelReport& kernel : kernels_) {
    if (kernel.state == KernelReport::State::running || kernel.runs_earlier_build) {
      names.push_back(kernel.source->path.filename());
    }
  }
  return names.empty() ? "" : fmt::format(" with {} running", fmt::join(names, " and "));
}

}  // namespace blitlens
