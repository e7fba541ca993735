#include "core/filters/analyses/analysis_table.hpp"

#include <algorithm>
#include <array>

#include "core/filters/analyses/plans.hpp"

namespace blitlens {

std::span<const AnalysisInfo> analysis_table() {
  using enum AnalysisInputs;
  static constexpr auto rows = std::to_array<AnalysisInfo>({
      {Analysis::metrics, "metrics", frame_and_reference, plan_metrics},
      {Analysis::thumbnail, "thumbnail", frame, plan_thumbnail},
      {Analysis::waveform, "waveform", filtered, plan_waveform},
      {Analysis::parade, "parade", filtered, plan_parade},
      {Analysis::vectorscope, "vectorscope", filtered, plan_vectorscope},
      {Analysis::histogram, "histogram", filtered_and_unfiltered, plan_histogram},
  });
  return rows;
}

bool any_reads(AnalysisSet analyses, AnalysisInputs inputs) {
  return std::ranges::any_of(analysis_table(), [&](const AnalysisInfo& row) {
    return analyses.has(row.analysis) && row.inputs == inputs;
  });
}

bool any_reads_frame(AnalysisSet analyses) {
  return any_reads(analyses, AnalysisInputs::frame) ||
         any_reads(analyses, AnalysisInputs::frame_and_reference);
}

bool any_reads_filtered(AnalysisSet analyses) {
  return any_reads(analyses, AnalysisInputs::filtered) ||
         any_reads(analyses, AnalysisInputs::filtered_and_unfiltered);
}

}  // namespace blitlens
