#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <stop_token>

#include "core/compare/comparison_progress.hpp"
#include "core/compare/frame_shares.hpp"

namespace blitlens {

/// Hands out the frame pairs at one offset to several workers, and collects figures. Thread-safe.
class MeasuringPass : Immovable {
 public:
  /// `stop` abandons the pass. `progress` gets the figures, and must outlive it.
  MeasuringPass(const Pairing& pairing, std::span<const double> speeds,
                ComparisonProgress& progress, const std::stop_token& stop);

  const Pairing& pairing() const { return pairing_; }
  /// Is stopped once every pair has been measured, or the pass has been abandoned.
  std::stop_token end() const { return end_.get_token(); }
  /// After this, the pass adds nothing more to the progress.
  void abandon() { end_.request_stop(); }

  // As in FrameShares.
  std::optional<FrameNumber> next_for(std::size_t worker);
  void give_back(std::size_t worker, std::span<const FrameNumber> unmeasured = {});
  /// Blocks until the pass ends, or frames are given back. Those given back since the last call
  /// count.
  void wait_for_frames();

  void add(const FrameQuality& pair, const std::vector<std::string>& conversions,
           const std::array<Damage, 2>& damage);
  /// What the workers' readers have found in A and B.
  std::array<Damage, 2> damage();

 private:
  Pairing pairing_;
  ComparisonProgress* progress_;
  std::stop_source end_;
  std::stop_callback<std::function<void()>> on_stop_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable_any given_back_;
  bool has_given_back_ = false;
  FrameShares shares_;
  FrameNumber unmeasured_ = 0;
  std::array<Damage, 2> damage_;
};

}  // namespace blitlens
