#pragma once

#include <span>
#include <vector>

#include <QString>

#include "core/filters/kernel_source.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens::ui {

class ChainModel;

/// How a step of the chain fares, in words.
struct StepStatus {
  QString summary;  ///< its cost, or what it does instead of running
  QString trouble;  ///< if the user has something to mend, such as a compiler's errors

  bool operator==(const StepStatus&) const = default;
};

/// One for each step. `stages` are those of a frame that went through the steps that are on.
std::vector<StepStatus> statuses_of(const ChainModel& model, std::span<const KernelReport> kernels,
                                    std::span<const StageSummary> stages);

}  // namespace blitlens::ui
