#include "core/pipeline/projector.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

void Projector::configure(Settings settings) {
  settings_changed_ = settings_changed_ || settings != settings_;
  settings_ = std::move(settings);
}

bool Projector::apply_settings() {
  const bool has_new_build = std::ranges::any_of(kernels_, [this](const KernelReport& kernel) {
    return kernel.state == KernelReport::State::compiling &&
           !pipeline_->kernel_builds().is_compiling(kernel.source);
  });
  if (!std::exchange(settings_changed_, false) && !has_new_build) {
    return false;
  }
  const Strategy* before = pipeline_->strategy();
  try {
    configure_with(settings_.strategy);
    refused_ = nullptr;
  } catch (const Unavailable& refused) {
    configure_with(nullptr);
    if (std::exchange(refused_, settings_.strategy) != settings_.strategy) {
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

void Projector::load(Frame frame) {
  current_ = std::move(frame);
  current_is_drawn_ = false;
}

Projector::Outcome Projector::project(Clock::time_point deadline) {
  // With no strategy, `apply_settings` has said that nothing works.
  while (const Strategy* strategy = pipeline_->strategy()) {
    if (!current_) {
      break;
    }
    try {
      const bool was_slow = !std::exchange(current_is_drawn_, true) && pipeline_->submit(*current_);
      pipeline_->publish_by(deadline);
      return {was_slow};
    } catch (const Error& error) {
      // If CUDA is gone then so is this frame, and the strategy is not to blame. If it is, it will
      // fail again on a frame from the host.
      if (current_->memory() == Memory::cuda && strategy->api != Api::cuda) {
        return {.nvdec_failure = error.what()};
      }
      replace_strategy(*strategy, error);
    }
  }
  return {};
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
    auto [kernel, report] = pipeline_->kernel_builds().newest(filter, chosen);
    kernels_.push_back(std::move(report));
    return std::move(kernel);
  });
}

void Projector::replace_strategy(const Strategy& failed, const Error& error) {
  const Refusal refusal{error.what(), "restart Blitlens"};
  pipeline_->prober().condemn(failed, refusal);
  failures_.push_back({&failed, refusal});
  refused_ = settings_.strategy;
  configure_with(nullptr);
  notify_(fmt::format("{} failed: {}. Using {} instead.", failed.id, error.what(),
                      pipeline_->strategy()->id));
  current_is_drawn_ = false;
}

}  // namespace blitlens
