#include "core/pipeline/projector.hpp"

#include <utility>

namespace blitlens {

void Projector::configure(Settings settings) {
  settings_changed_ = settings_changed_ || settings != settings_;
  settings_ = std::move(settings);
}

bool Projector::apply_settings() {
  if (!std::exchange(settings_changed_, false)) {
    return false;
  }
  const Strategy* before = pipeline_->strategy();
  try {
    pipeline_->configure(settings_);
    refused_ = nullptr;
  } catch (const Unavailable& refused) {
    configure_auto();
    if (std::exchange(refused_, settings_.strategy) != settings_.strategy) {
      notify_(fmt::format("{}. Using {} instead.", refused.what(), pipeline_->strategy()->id));
    }
  }
  current_is_drawn_ = false;
  return pipeline_->strategy() != before;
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

void Projector::configure_auto() {
  Settings automatic = settings_;
  automatic.strategy = nullptr;
  pipeline_->configure(automatic);
}

void Projector::replace_strategy(const Strategy& failed, const Error& error) {
  const Refusal refusal{error.what(), "restart Blitlens"};
  pipeline_->prober().condemn(failed, refusal);
  failures_.push_back({&failed, refusal});
  refused_ = settings_.strategy;
  configure_auto();
  notify_(fmt::format("{} failed: {}. Using {} instead.", failed.id, error.what(),
                      pipeline_->strategy()->id));
  current_is_drawn_ = false;
}

}  // namespace blitlens
