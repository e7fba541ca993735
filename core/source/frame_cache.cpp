#include "core/source/frame_cache.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

const Frame* FrameCache::find(FrameNumber number) const {
  const auto found = frames_.find(number);
  return found != frames_.end() ? &found->second.frame : nullptr;
}

FrameNumber FrameCache::first_gap_from(FrameNumber number) const {
  const auto run = std::ranges::lower_bound(report_.runs, number, {}, &FrameRange::last);
  return run != report_.runs.end() && run->contains(number) ? run->first - 1 : number;
}

void FrameCache::insert(Frame frame, std::size_t bytes, Focus focus) {
  const FrameNumber number = frame.presentation.number;
  const bool is_new = frames_.try_emplace(number, CachedFrame{std::move(frame), bytes}).second;
  if (!is_new) {
    return;
  }
  report_.bytes += bytes;

  auto& runs = report_.runs;
  auto run =
      runs.insert(std::ranges::lower_bound(runs, number, {}, &FrameRange::last), {number, number});
  if (const auto next = run + 1; next != runs.end() && next->first == number + 1) {
    run->last = next->last;
    runs.erase(next);
  }
  if (run != runs.begin() && run[-1].last == number - 1) {
    run[-1].last = run->last;
    runs.erase(run);
  }
  trim(focus);
}

void FrameCache::set_limit(std::size_t limit, Focus focus) {
  report_.limit = limit;
  trim(focus);
}

void FrameCache::set_reserved(std::size_t bytes, Focus focus) {
  report_.bytes = report_.bytes - std::exchange(reserved_, bytes) + bytes;
  trim(focus);
}

void FrameCache::trim(Focus focus) {
  // Backward playback decodes from a keyframe each time the cache runs out, so most of the cache is
  // kept for earlier frames.
  const int weight_of_later = focus.is_backward ? 8 : 1;
  auto& runs = report_.runs;
  while (report_.bytes > report_.limit && !runs.empty()) {
    const bool evicts_lowest =
        focus.number - runs.front().first > weight_of_later * (runs.back().last - focus.number);
    const auto run = evicts_lowest ? runs.begin() : runs.end() - 1;
    report_.bytes -= frames_.extract(evicts_lowest ? run->first++ : run->last--).mapped().bytes;
    if (run->first > run->last) {
      runs.erase(run);
    }
  }
}

}  // namespace blitlens
