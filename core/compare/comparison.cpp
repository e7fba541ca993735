#include "core/compare/comparison.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

FrameNumber ComparisonResult::total() const {
  const std::optional<FrameRange> paired = offset ? pairing.paired() : std::nullopt;
  return paired ? paired->last - paired->first + 1 : 0;
}

std::vector<FrameNumber> ComparisonResult::worst_frames(std::size_t count) const {
  std::vector<std::pair<double, FrameNumber>> ranked;
  ranked.reserve(frames.size());
  for (const FrameQuality& frame : frames) {
    ranked.emplace_back(frame.average.psnr, frame.a.number);
  }
  const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(count, ranked.size()));
  std::ranges::partial_sort(ranked, end);
  std::vector<FrameNumber> numbers;
  for (auto each = ranked.begin(); each != end; ++each) {
    numbers.push_back(each->second);
  }
  return numbers;
}

}  // namespace blitlens
