#include "core/compare/measuring_pass.hpp"

#include <algorithm>

namespace blitlens {

MeasuringPass::MeasuringPass(const Pairing& pairing, std::span<const double> speeds,
                             ComparisonProgress& progress, const std::stop_token& stop)
    : pairing_(pairing),
      progress_(&progress),
      on_stop_(stop, [this] { abandon(); }),
      shares_(pairing, speeds) {
  if (const std::optional<FrameRange> paired = pairing.paired()) {
    unmeasured_ = paired->last - paired->first + 1;
  } else {
    abandon();
  }
}

std::optional<FrameNumber> MeasuringPass::next_for(std::size_t worker) {
  const std::scoped_lock lock(mutex_);
  return shares_.next_for(worker);
}

void MeasuringPass::give_back(std::size_t worker, std::span<const FrameNumber> unmeasured) {
  const std::scoped_lock lock(mutex_);
  shares_.give_back(worker, unmeasured);
  has_given_back_ = true;
  given_back_.notify_all();
}

void MeasuringPass::wait_for_frames() {
  std::unique_lock lock(mutex_);
  given_back_.wait(lock, end(), [this] { return has_given_back_; });
  has_given_back_ = false;
}

void MeasuringPass::add(const FrameQuality& pair, const std::vector<std::string>& conversions,
                        const std::array<Damage, 2>& damage) {
  progress_->edit([&](ComparisonResult& result) {
    if (end_.stop_requested()) {
      return;
    }
    result.frames.push_back(pair);
    // A folder of photos can need another conversion for every pair.
    constexpr std::size_t most_listed = 32;
    for (const std::string& conversion : conversions) {
      if (result.conversions.size() < most_listed &&
          std::ranges::find(result.conversions, conversion) == result.conversions.end()) {
        result.conversions.push_back(conversion);
      }
    }
  });
  std::unique_lock lock(mutex_);
  damage_[0].add(damage[0]);
  damage_[1].add(damage[1]);
  --unmeasured_;
  if (unmeasured_ == 0) {
    lock.unlock();
    end_.request_stop();
  }
}

std::array<Damage, 2> MeasuringPass::damage() {
  const std::scoped_lock lock(mutex_);
  return damage_;
}

}  // namespace blitlens
