#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/race/race.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens {

/// The frames that a race times one at a time. They are in the memory that the decoder would use
/// for the pipeline's current strategy.
class RaceInputs {
 public:
  /// All three must outlive this object. The report must have the file's format and decoder before
  /// the first call.
  RaceInputs(const RaceSetup& setup, const RaceReport& report, Pipeline& pipeline)
      : setup_(&setup), report_(&report), pipeline_(&pipeline) {}

  /// Takes the samples from these frames instead of the file.
  void use(std::shared_ptr<const CapturedFrames> captured) { captured_ = std::move(captured); }
  bool are_captured() const { return captured_ != nullptr; }

  /// The file's first frames, which are decoded on first use and valid for the life of this object.
  const std::vector<Frame>& samples();
  /// Test patterns in the file's pixel format, different on each call.
  std::vector<Frame> patterns(Size size);

 private:
  std::vector<Frame> decode_samples();
  std::vector<Frame> copy_samples(PinnedAllocatorFactory* pinned);

  const RaceSetup* setup_;
  const RaceReport* report_;
  Pipeline* pipeline_;
  std::shared_ptr<const CapturedFrames> captured_;
  std::map<PinnedAllocatorFactory*, std::vector<Frame>> samples_;
  unsigned seed_ = 0;
};

}  // namespace blitlens
