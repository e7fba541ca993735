#pragma once

#include <string_view>
#include <vector>

#include "core/compare/comparison_job.hpp"

namespace blitlens {

/// Whether the standard fixes every sample that a decoder gives, so that NVDEC and software agree.
bool decodes_exactly(std::string_view codec);

/// What the number of workers depends on, besides the request.
struct WorkerLimits {
  int files_on_nvdec = 0;  ///< 0, 1 or 2
  int nvdec_decoders = 0;  ///< how many the GPU has engines and memory for
  int cores = 1;
  double pixels = 0;  ///< in all frames of the larger side that are to be measured
};

/// The workers of a comparison. The first `nvdec` of them use NVDEC for each file that it takes.
struct WorkerPlan {
  int nvdec = 0;
  int software = 0;

  /// For FrameShares.
  std::vector<double> speeds() const;
  bool operator==(const WorkerPlan&) const = default;
};

/// The plan has at least one worker, and the first is on NVDEC if any file is.
WorkerPlan plan_workers(const ComparisonRequest& request, const WorkerLimits& limits);

}  // namespace blitlens
