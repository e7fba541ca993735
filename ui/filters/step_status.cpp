#include "ui/filters/step_status.hpp"

#include <algorithm>
#include <optional>

#include "core/image/region.hpp"
#include "core/timing/units.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

/// The time taken by the filter at `index` among the enabled filters. Empty until it is measured.
QString cost_text(int index, std::span<const StageSummary> stages) {
  std::optional<Duration> cost;
  QString sharing;
  for (const StageSummary& summary : stages) {
    const Stage& stage = summary.stage;
    if (stage.is_extra || !stage.filters.contains(index)) {
      continue;
    }
    cost = cost.value_or(Duration{}) + summary.cost();
    // Colour conversion has no index in the chain, so fusion with it shows only in a stage name
    // such as "convert+invert".
    if (const QString name = to_qt(stage.name); stage.filters.count > 1 || name.contains('+')) {
      sharing = ", shared: " + name;
    }
  }
  return cost ? to_qt(milliseconds_text(*cost)) + " ms" + sharing : "";
}

StepStatus kernel_status(const KernelReport& report, const QString& read_error,
                         const QString& cost) {
  using enum KernelReport::State;
  const bool is_running = report.state == running;
  const QString fallback =
      is_running || report.runs_earlier_build ? "last good build runs" : "left out";
  if (!read_error.isEmpty()) {
    return {"Cannot be read; " + fallback, read_error};
  }
  if (is_running) {
    return {cost.isEmpty() ? "Running" : cost, to_qt(report.message)};
  }
  if (report.state == timed_out) {
    return {"Left out", to_qt(report.message)};
  }
  if (report.state == compiling) {
    return {"Compiling…"};
  }
  return {(report.state == rejected ? "Does not compile; " : "Cannot run here; ") + fallback,
          to_qt(report.message).trimmed()};
}

StepStatus with_region_remark(StepStatus status, const Filter& filter, Size picture) {
  const std::optional<Rect>& region = filter.region();
  if (region && filter.is_outside(picture)) {
    return {
        "Has no effect",
        label_of(filter) + to_qt(fmt::format(": the region {} is outside the {}×{} picture",
                                             rect_text(*region), picture.width, picture.height))};
  }
  if (region && clipped(*region, picture) != region) {
    status.summary = "Region partly outside the picture" +
                     (status.summary.isEmpty() ? QString() : "; " + status.summary);
  }
  return status;
}

}  // namespace

std::vector<StepStatus> statuses_of(const ChainModel& model, std::span<const KernelReport> kernels,
                                    std::span<const StageSummary> stages, Size picture) {
  std::vector<StepStatus> statuses;
  int index = 0;
  for (const auto& [filter, is_on] : model.steps()) {
    if (!is_on) {
      const QString reason = model.why_switched_off(filter.kernel());
      statuses.push_back(
          {reason.isEmpty() ? "Off" : "Switched off until you save it again", reason});
      continue;
    }
    if (model.is_bypassed()) {
      statuses.push_back({"Bypassed"});
      continue;
    }
    StepStatus status{cost_text(index++, stages)};
    if (const SharedKernelSource& kernel = filter.kernel()) {
      const auto report = std::ranges::find(kernels, kernel, &KernelReport::source);
      status = kernel_status(report != kernels.end() ? *report : KernelReport{},
                             model.read_error(*kernel), status.summary);
      // Show only the file name, since the full path would fill a narrow card.
      status.problem.replace(path_to_qt(kernel->path), path_to_qt(kernel->path.filename()));
    }
    if (status.problem.isEmpty() && picture.area() > 0) {
      status = with_region_remark(status, filter, picture);
    }
    statuses.push_back(status);
  }
  return statuses;
}

}  // namespace blitlens::ui
