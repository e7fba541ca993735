#pragma once

#include <array>
#include <optional>
#include <stop_token>

#include "core/compare/comparison_progress.hpp"

namespace blitlens {

/// What a ComparisonJob keeps from one attempt to the next.
struct KnownAboutFiles {
  std::array<SharedIndex, 2> indexes;
  std::optional<OffsetEstimate> searched_offset;
};

/// Compares the files at the request's offset, on the calling thread and others. It blocks until
/// the comparison has ended or `stop` is requested, and reports everything through `progress`,
/// errors included.
void attempt_comparison(const ComparisonRequest& request, KnownAboutFiles& known,
                        ComparisonProgress& progress, PaceGate& gate, const std::stop_token& stop);

}  // namespace blitlens
