#pragma once

#include "core/source/parallel/parallel_policy.hpp"

namespace blitlens::test {

/// Starts three decoders at once, whatever the hardware, and ignores the measured times. Software
/// decoders then run in parallel too, and no test depends on the machine's speed.
class ThreeDecoderPolicy final : public ParallelPolicy {
 public:
  explicit ThreeDecoderPolicy(bool rejects_seeks = false) : rejects_seeks_(rejects_seeks) {}

  int max_decoders(const NvdecDevice* /*nvdec*/, std::size_t /*frame_bytes*/) const override {
    return 3;
  }
  int stalls_before_start() const override { return 0; }
  void add_sequential_frame(Duration /*time*/) override {}
  void add_seek(const SegmentSeek& /*seek*/, int /*decoders*/) override {}
  bool seeks_cost_too_much() const override { return rejects_seeks_; }

 private:
  bool rejects_seeks_;
};

}  // namespace blitlens::test
