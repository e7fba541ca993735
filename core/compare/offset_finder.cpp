// Two frames that are each other's best match vote for the offsets that would pair them. An offset
// is found if it has clearly more votes than any other. Votes are used, and not mean differences,
// because neither a still passage nor a watermark nor uneven coding noise can then outweigh the
// frames that move.
#include "core/compare/offset_finder.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include <opencv2/core.hpp>

namespace blitlens {
namespace {

constexpr FrameNumber fewest_searched_frames = 32;
constexpr FrameNumber most_searched_frames = 768;  // 12 seconds at 60 frames a second

/// One row for each thumbnail: its pattern, scaled to about unit length so that a change of
/// contrast hardly matters, and then its brightness.
cv::Mat1f features_of(const ThumbnailRun& run) {
  constexpr int cells = LumaThumbnail::side * LumaThumbnail::side;
  constexpr double least_contrast = 0.05;  // keeps the noise in a flat picture small
  cv::Mat1f features(static_cast<int>(run.thumbnails.size()), cells + 1);
  for (int row = 0; const LumaThumbnail& thumbnail : run.thumbnails) {
    cv::Mat1f means = cv::Mat(thumbnail.means, true).reshape(1, 1);
    cv::patchNaNs(means);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(means, mean, deviation);
    const double gain = 1 / (std::hypot(deviation[0], least_contrast) * LumaThumbnail::side);
    means.convertTo(features.row(row).colRange(0, cells), CV_32F, gain, -mean[0] * gain);
    features(row++, cells) = static_cast<float>(mean[0]);
  }
  return features;
}

/// How well the frames agree at one offset.
struct OffsetCandidate {
  FrameNumber offset = 0;
  Duration shift{};
  int pairs = 0;
  double distance = 0;      ///< the mean over the pairs; about 2 for unrelated pictures
  std::vector<int> voters;  ///< positions in A's run, in ascending order

  double votes() const { return static_cast<double>(voters.size()); }
};

/// The distance from every frame of one run to every frame of the other.
class RunDistances {
 public:
  RunDistances(const ThumbnailRun& a, const ThumbnailRun& b) : a_(&a), b_(&b) {
    cv::batchDistance(features_of(a), features_of(b), distances_, CV_32F, cv::noArray(),
                      cv::NORM_L2SQR);
    cv::reduce(distances_, least_of_a_, 1, cv::REDUCE_MIN);
    cv::reduce(distances_, least_of_b_, 0, cv::REDUCE_MIN);
  }

  OffsetCandidate candidate_for(const Pairing& pairing) const {
    OffsetCandidate candidate{pairing.offset(), pairing.shift()};
    for (int row = 0; row < distances_.rows; ++row) {
      const FrameNumber number = a_->first + row;
      const std::optional<FrameNumber> partner = pairing.partner_of(number);
      if (!partner || *partner < b_->first || *partner >= b_->end() ||
          !is_nearest_to_partner(pairing, number, *partner)) {
        continue;
      }
      const auto column = static_cast<int>(*partner - b_->first);
      const double distance = distances_(row, column);
      if (distance <= (1.02 * std::min(least_of_a_(row), least_of_b_(column))) + 1e-9) {
        candidate.voters.push_back(row);
      }
      ++candidate.pairs;
      candidate.distance += (distance - candidate.distance) / candidate.pairs;
    }
    return candidate;
  }

 private:
  /// Several frames of a faster A share a partner, which can show only one of them.
  static bool is_nearest_to_partner(const Pairing& pairing, FrameNumber number,
                                    FrameNumber partner) {
    return pairing.rule() != Pairing::Rule::by_time || number == pairing.nearest_in_a(partner);
  }

  const ThumbnailRun* a_;
  const ThumbnailRun* b_;
  cv::Mat1f distances_;
  cv::Mat1f least_of_a_;
  cv::Mat1f least_of_b_;
};

/// Every offset at which the runs overlap enough to be judged, in ascending order.
std::vector<OffsetCandidate> candidates_for(const Pairing& pairing, const ThumbnailRun& a,
                                            const ThumbnailRun& b) {
  const RunDistances distances(a, b);
  std::vector<OffsetCandidate> candidates;
  int most_pairs = 0;
  const FrameNumber last = pairing.offset_that_pairs(a.first, b.end() - 1);
  for (FrameNumber offset = pairing.offset_that_pairs(a.end() - 1, b.first); offset <= last;
       ++offset) {
    candidates.push_back(distances.candidate_for(pairing.moved_to(offset)));
    most_pairs = std::max(most_pairs, candidates.back().pairs);
  }
  const int fewest_pairs = std::clamp(most_pairs / 2, 1, 4);
  std::erase_if(candidates, [&](const auto& candidate) { return candidate.pairs < fewest_pairs; });
  return candidates;
}

/// Whether `best` has more votes than `rival`, by more than chance would give.
bool outvotes(const OffsetCandidate& best, const OffsetCandidate& rival) {
  std::vector<int> undivided;
  std::ranges::set_intersection(best.voters, rival.voters, std::back_inserter(undivided));
  const double divided =
      best.votes() + rival.votes() - (2.0 * static_cast<double>(undivided.size()));
  const double lead = best.votes() - rival.votes();
  return lead > 0 && lead >= std::min<double>(2 * std::sqrt(divided), best.pairs);
}

/// Marks the candidates that match about as well as the best, with a bad match in between. The
/// content then repeats.
std::vector<bool> repeats_of(const std::vector<OffsetCandidate>& candidates, std::ptrdiff_t best) {
  std::vector<bool> repeats(candidates.size());
  const double least = candidates[best].distance;
  for (const int step : {-1, 1}) {
    double worst = least;
    for (std::ptrdiff_t i = best + step; i >= 0 && i < std::ssize(candidates); i += step) {
      const double excess = candidates[i].distance - least;
      repeats[i] = excess <= least + 1e-9 && excess < 0.2 * (worst - least) && worst > 2 * least;
      worst = std::max(worst, candidates[i].distance);
    }
  }
  return repeats;
}

struct OffsetVerdict {
  std::optional<FrameNumber> offset;
  /// The match is so close that more frames could not show a better one.
  bool is_conclusive = false;
  bool is_looping = false;  ///< several offsets match, and 0 is not one of them
};

OffsetVerdict judge_runs(const Pairing& pairing, const ThumbnailRun& a, const ThumbnailRun& b) {
  const std::vector<OffsetCandidate> candidates = candidates_for(pairing, a, b);
  const auto best = std::ranges::max_element(candidates, {}, [](const OffsetCandidate& candidate) {
    return std::pair(candidate.voters.size(), -std::abs(candidate.offset));
  });
  constexpr double least_share_of_votes = 0.15;
  constexpr double unrelated_distance = 0.5;
  if (best == candidates.end() || best->votes() < least_share_of_votes * best->pairs ||
      best->distance > unrelated_distance) {
    return {};
  }

  // Offsets within one frame of the slower video can give the same pairs of pictures.
  const Duration same_moment =
      pairing.rule() == Pairing::Rule::by_time
          ? std::chrono::duration_cast<Duration>(std::chrono::duration<double>(
                0.9 / std::min(pairing.a().rate.value(), pairing.b().rate.value())))
          : Duration{};
  const std::vector<bool> repeats = repeats_of(candidates, best - candidates.begin());
  bool allows_zero = best->offset == 0;
  bool is_looping = false;
  std::vector<double> distances;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const OffsetCandidate& rival = candidates[i];
    distances.push_back(rival.distance);
    if (&rival == &*best || (!repeats[i] && outvotes(*best, rival))) {
      continue;
    }
    if (!repeats[i] && std::chrono::abs(rival.shift - best->shift) >= same_moment) {
      return {};
    }
    allows_zero = allows_zero || rival.offset == 0;
    is_looping = is_looping || (repeats[i] && 3 * rival.pairs >= best->pairs);
  }
  if (is_looping && !allows_zero) {
    return {.is_looping = true};
  }
  const auto median = distances.begin() + (std::ssize(distances) / 2);
  std::ranges::nth_element(distances, median);
  return {allows_zero ? 0 : best->offset, best->distance <= 0.05 * *median};
}

}  // namespace

OffsetEstimate find_offset(const Pairing& pairing, Size frame_size, const ThumbnailReader& read) {
  using Basis = OffsetEstimate::Basis;
  const FrameNumber count_a = pairing.a().count().value_or(0);
  const FrameNumber count_b = pairing.b().count().value_or(0);
  if (count_b == 1) {
    return {0, Basis::found};
  }
  ThumbnailRun a;
  ThumbnailRun b;
  const auto judge_up_to = [&](FrameNumber length) {
    read(a, std::min(a.first + length, count_a), b, std::min(b.first + length, count_b));
    return judge_runs(pairing, a, b);
  };
  const auto judge_from = [&](FrameNumber first_a, FrameNumber first_b, FrameNumber length) {
    a = {std::max<FrameNumber>(first_a, 0)};
    b = {std::max<FrameNumber>(first_b, 0)};
    return judge_up_to(length);
  };

  constexpr std::size_t cheap_pixels = Size{3840, 2160}.area() * fewest_searched_frames;
  const FrameNumber longest = std::min(std::max(count_a, count_b), most_searched_frames);
  // One picture gives one vote, so it is always held against all that can be searched.
  FrameNumber length = count_a == 1
                           ? longest
                           : std::max(static_cast<FrameNumber>(cheap_pixels / frame_size.area()),
                                      fewest_searched_frames);
  OffsetVerdict verdict = judge_up_to(std::min(length, longest));
  while (!verdict.is_conclusive && length < longest) {
    length *= 4;
    verdict = judge_up_to(std::min(length, longest));
  }

  // The videos may begin with a still picture, or one may lack a long beginning.
  constexpr FrameNumber further_frames = 256;
  const auto goes_on = [&] {
    return !verdict.offset && !verdict.is_looping && count_a > 1 &&
           std::max(count_a, count_b) > longest;
  };
  if (const std::optional<FrameRange> paired = pairing.paired();
      goes_on() && paired && paired->last > longest + further_frames) {
    const FrameNumber middle = paired->last / 2;
    verdict = judge_from(middle, pairing.partner_of(middle).value_or(0), further_frames);
  }
  if (goes_on()) {
    verdict = judge_from(count_a - further_frames, count_b - further_frames, further_frames);
  }
  return {verdict.offset.value_or(0), verdict.offset ? Basis::found : Basis::uncertain};
}

}  // namespace blitlens
