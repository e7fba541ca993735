#pragma once

#include <cstddef>

#include "core/base/ownership.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/source/parallel/seek_cost_estimator.hpp"

namespace blitlens {

/// Decides for one FileSource how many decoders to use, when to start them, and when to go back to
/// one. Calls come from the FileSource's threads, and must not call back into the FileSource. All
/// but `max_decoders` are made with its lock held, so they are serialised and must not block.
class ParallelPolicy : Immovable {
 public:
  virtual ~ParallelPolicy() = default;

  /// The most decoders to run at once, counting the first. `nvdec` is null if the first decodes in
  /// software, and `frame_bytes` is the memory that one frame takes. Called once, without the lock,
  /// when maximum throughput is first wanted.
  virtual int max_decoders(const NvdecDevice* nvdec, std::size_t frame_bytes) const = 0;
  /// For how many frames in a row the player must have waited before parallel decoding starts.
  /// With 0, it starts even if one decoder keeps up.
  virtual int stalls_before_start() const = 0;

  /// Reports the time that one frame took with a single decoder running and no seek.
  virtual void add_sequential_frame(Duration time) = 0;
  /// Reports a seek between segments, made while `decoders` decoders were sharing forward playback.
  virtual void add_seek(const SegmentSeek& seek, int decoders) = 0;
  /// Asked after each `add_seek`. True ends parallel decoding.
  virtual bool seeks_cost_too_much() const = 0;
};

/// Uses as many NVDEC decoders as the GPU has engines and memory for, once one decoder has fallen
/// behind, and for as long as SeekCostEstimator finds them faster. Software decoding gets one.
class AdaptiveParallelPolicy final : public ParallelPolicy {
 public:
  /// Extra decoders are slow to open, so by default a short stall does not start them.
  explicit AdaptiveParallelPolicy(int stalls_before_start = 8) : stalls_(stalls_before_start) {}

  int max_decoders(const NvdecDevice* nvdec, std::size_t frame_bytes) const override;
  int stalls_before_start() const override { return stalls_; }

  void add_sequential_frame(Duration time) override { seek_cost_.add_sequential_frame(time); }
  void add_seek(const SegmentSeek& seek, int decoders) override { seek_cost_.add(seek, decoders); }
  bool seeks_cost_too_much() const override { return seek_cost_.is_too_high(); }

 private:
  int stalls_;
  SeekCostEstimator seek_cost_;
};

}  // namespace blitlens
