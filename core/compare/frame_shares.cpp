#include "core/compare/frame_shares.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace blitlens {
namespace {

FrameNumber keyframe_for(const VideoTiming& video, FrameNumber number) {
  const std::optional<SeekPoint> point = video.index->seek_point_for(number);
  return point ? point->number : 0;
}

/// A few keyframes on each side of a frame.
std::vector<FrameNumber> keyframes_around(const VideoTiming& video, FrameNumber number) {
  constexpr int each_way = 4;
  std::vector<FrameNumber> keyframes;
  FrameNumber before = number + 1;
  FrameNumber after = number;
  for (int i = 0; i < each_way; ++i) {
    before = keyframe_for(video, std::max<FrameNumber>(before - 1, 0));
    keyframes.push_back(before);
    if (const std::optional<FrameNumber> next = video.index->next_seek_point(after + 1)) {
      after = *next;
      keyframes.push_back(after);
    }
  }
  return keyframes;
}

}  // namespace

FrameShares::FrameShares(Pairing pairing, std::span<const double> speeds)
    : pairing_(std::move(pairing)), shares_(speeds.size()) {
  constexpr double weight_of_guess = 32;  // in frames
  const FrameRange all = pairing_.paired().value_or(FrameRange{0, -1});
  FrameNumber end = all.last + 1;
  for (std::size_t worker = speeds.size() - 1; worker > 0; --worker) {
    const double sharers = std::reduce(speeds.data(), &speeds[worker]) + speeds[worker];
    const FrameNumber fair =
        std::llround(static_cast<double>(end - all.first) * speeds[worker] / sharers);
    // Decoding up to a cut weighs more than an unequal share, which the workers even out later.
    const auto cost = [&](FrameNumber cut) {
      return std::abs(end - cut - fair) + (4 * lead_in(cut));
    };
    const std::vector<FrameNumber> cuts = cuts_near(end - fair, all.first + 1, end);
    const auto best = std::ranges::min_element(cuts, {}, cost);
    const bool pays = best != cuts.end() && lead_in(*best) < end - *best && end - *best <= 2 * fair;
    shares_[worker] = {pays ? *best : end, end, weight_of_guess * speeds[worker]};
    end = shares_[worker].next;
  }
  shares_[0] = {all.first, end, weight_of_guess * speeds[0]};
}

std::optional<FrameNumber> FrameShares::next_for(std::size_t worker) {
  Share& share = shares_.at(worker);
  if (share.next == share.end) {
    take_over(share);
  }
  if (share.next == share.end) {
    return std::nullopt;
  }
  ++share.speed;
  return share.next++;
}

void FrameShares::give_back(std::size_t worker, std::span<const FrameNumber> unmeasured) {
  Share& share = shares_.at(worker);
  for (const FrameNumber number : unmeasured) {
    given_back_.push_back({number, number});
  }
  if (share.next < share.end) {
    given_back_.push_back({share.next, share.end - 1});
  }
  share.end = share.next;
  std::ranges::sort(given_back_, std::greater(), &FrameRange::first);
}

/// For how many frames a worker that starts at this frame of A has to wait. The two files are
/// decoded side by side.
FrameNumber FrameShares::lead_in(FrameNumber number) const {
  const FrameNumber partner = pairing_.partner_of(number).value_or(0);
  return std::max(number - keyframe_for(pairing_.a(), number),
                  partner - keyframe_for(pairing_.b(), partner));
}

/// The frames from `first` up to `end` that are worth considering as the start of a range.
std::vector<FrameNumber> FrameShares::cuts_near(FrameNumber ideal, FrameNumber first,
                                                FrameNumber end) const {
  std::vector<FrameNumber> cuts = keyframes_around(pairing_.a(), ideal);
  cuts.push_back(ideal);
  if (const std::optional<FrameNumber> partner = pairing_.partner_of(ideal)) {
    for (const FrameNumber keyframe : keyframes_around(pairing_.b(), *partner)) {
      const FrameNumber nearest = pairing_.nearest_in_a(keyframe);
      cuts.push_back(pairing_.partner_of(nearest) < keyframe ? nearest + 1 : nearest);
    }
  }
  std::erase_if(cuts, [&](FrameNumber cut) { return cut < first || cut >= end; });
  return cuts;
}

void FrameShares::take_over(Share& idle) {
  if (!given_back_.empty()) {
    idle.next = given_back_.back().first;
    idle.end = given_back_.back().last + 1;
    given_back_.pop_back();
    return;
  }
  constexpr FrameNumber frames_for_a_seek = 8;
  const auto time_for = [](FrameNumber frames, const Share& share) {
    return static_cast<double>(frames) / share.speed;
  };
  double most_saved = time_for(frames_for_a_seek, idle);
  Share* helped = nullptr;
  FrameNumber best_cut = 0;
  for (Share& busy : shares_) {
    const FrameNumber left = busy.end - busy.next;
    const FrameNumber kept =
        std::llround(static_cast<double>(left) * busy.speed / (busy.speed + idle.speed));
    for (const FrameNumber cut : cuts_near(busy.next + kept, busy.next, busy.end)) {
      const double saved =
          time_for(left, busy) -
          std::max(time_for(cut - busy.next, busy),
                   time_for(frames_for_a_seek + lead_in(cut) + busy.end - cut, idle));
      if (saved > most_saved) {
        most_saved = saved;
        helped = &busy;
        best_cut = cut;
      }
    }
  }
  if (helped != nullptr) {
    idle.next = best_cut;
    idle.end = std::exchange(helped->end, best_cut);
  }
}

}  // namespace blitlens
