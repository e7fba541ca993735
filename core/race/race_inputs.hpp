#pragma once

#include <map>
#include <vector>

#include "core/race/race.hpp"
#include "core/render/pipeline.hpp"

namespace blitlens {

/// The frames that a race times singly. They lie where the decoder puts them for the strategy that
/// the pipeline has in use.
class RaceInputs {
 public:
  /// All three outlive this. By its first use, the report has the file's format and decoder.
  RaceInputs(const RaceSetup& setup, const RaceReport& report, Pipeline& pipeline)
      : setup_(&setup), report_(&report), pipeline_(&pipeline) {}

  /// The file's first frames.
  const std::vector<Frame>& samples();
  /// New ones each time, in the file's format.
  std::vector<Frame> patterns(Size size);

 private:
  const RaceSetup* setup_;
  const RaceReport* report_;
  Pipeline* pipeline_;
  std::map<PinnedAllocatorFactory*, std::vector<Frame>> samples_;
  unsigned seed_ = 0;
};

}  // namespace blitlens
