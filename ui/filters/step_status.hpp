#pragma once

#include <span>
#include <vector>

#include <QString>

#include "core/filters/user_kernels/kernel_source.hpp"
#include "core/image/geometry.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens::ui {

class ChainModel;

/// The status text on a filter's card.
struct StepStatus {
  QString summary;  ///< the filter's time per frame, or why it is not running
  QString problem;  ///< what the user has to fix, such as compiler errors; or empty

  bool operator==(const StepStatus&) const = default;
};

/// Returns a status for each step of `model`. `stages` are timings of the chain of enabled steps.
/// `picture` is the upright size, or 0 by 0 if there is no picture.
std::vector<StepStatus> statuses_of(const ChainModel& model, std::span<const KernelReport> kernels,
                                    std::span<const StageSummary> stages, Size picture);

}  // namespace blitlens::ui
