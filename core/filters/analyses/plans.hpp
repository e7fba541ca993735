#pragma once

#include "core/filters/analyses/analysis_table.hpp"

// The AnalysisInfo::plan of each analysis.
namespace blitlens {

AnalysisPlan plan_histogram(const AnalysedFrame& frame);
AnalysisPlan plan_waveform(const AnalysedFrame& frame);
AnalysisPlan plan_parade(const AnalysedFrame& frame);
AnalysisPlan plan_vectorscope(const AnalysedFrame& frame);
AnalysisPlan plan_metrics(const AnalysedFrame& frame);
AnalysisPlan plan_thumbnail(const AnalysedFrame& frame);

}  // namespace blitlens
