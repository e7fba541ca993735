// An offset is scored by how well the changes from frame to frame in A correlate with those in B.
// The pictures' plain difference would not do: a watermark, a still passage or an encode's uneven
// quality each outweigh what a slow scene changes in one frame.
#include "core/compare/offset_finder.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include <opencv2/core.hpp>

namespace blitlens {
namespace {

constexpr FrameNumber fewest_searched_frames = 32;
constexpr FrameNumber most_searched_frames = 768;  // 12 seconds at 60 frames a second
constexpr double unrelated_distance = 0.5;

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

/// A run's features, and how much they change between its frames.
class RunFeatures {
 public:
  explicit RunFeatures(const ThumbnailRun& run)
      : first_(run.first), rows_(features_of(run)), changes_(rows_.rows, rows_.rows, -1.0F) {}

  const cv::Mat1f& rows() const { return rows_; }
  FrameNumber first() const { return first_; }
  FrameNumber last() const { return first_ + rows_.rows - 1; }

  /// The squared distance between two rows.
  double change(int from, int to) {
    float& known = changes_(from, to);
    if (known < 0) {
      known = static_cast<float>(cv::norm(rows_.row(from), rows_.row(to), cv::NORM_L2SQR));
    }
    return known;
  }

 private:
  FrameNumber first_;
  cv::Mat1f rows_;
  cv::Mat1f changes_;
};

/// The squared distance from each of A's frames, in the rows, to each of B's.
cv::Mat1f distances_between(const RunFeatures& a, const RunFeatures& b) {
  cv::Mat1f distances;
  cv::batchDistance(a.rows(), b.rows(), distances, CV_32F, cv::noArray(), cv::NORM_L2SQR);
  return distances;
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// How well the frames agree at one offset.
struct OffsetCandidate {
  FrameNumber offset = 0;
  int pairs = 0;
  double distance = 0;     ///< the mean over the pairs; about 2 for unrelated pictures
  double correlation = 0;  ///< of the changes; 0 if either video stands still

  double misfit() const { return 1.0001 - correlation; }
};

OffsetCandidate candidate_for(const Pairing& pairing, RunFeatures& a, RunFeatures& b,
                              const cv::Mat1f& distances) {
  OffsetCandidate candidate{pairing.offset()};
  double change_in_a = 0;
  double change_in_b = 0;
  double shared_change = 0;
  int last_row = 0;
  int last_column = 0;
  for (FrameNumber number = a.first(); number <= a.last(); ++number) {
    const FrameNumber partner = pairing.partner_of(number).value_or(-1);
    // Several frames of a faster A share a partner, which can show only one of them.
    if (partner < b.first() || partner > b.last() || pairing.nearest_in_a(partner) != number) {
      continue;
    }
    const auto row = static_cast<int>(number - a.first());
    const auto column = static_cast<int>(partner - b.first());
    if (candidate.pairs > 0) {
      change_in_a += a.change(last_row, row);
      change_in_b += b.change(last_column, column);
      // The dot product of the two changes, from four distances.
      shared_change += ((distances(last_row, column) - distances(row, column)) +
                        (distances(row, last_column) - distances(last_row, last_column))) /
                       2;
    }
    ++candidate.pairs;
    candidate.distance += (distances(row, column) - candidate.distance) / candidate.pairs;
    last_row = row;
    last_column = column;
  }
  constexpr double least_change = 1e-4;  // about half a level of 255, once
  if (std::min(change_in_a, change_in_b) > least_change) {
    candidate.correlation = std::min(shared_change / std::sqrt(change_in_a * change_in_b), 1.0);
  }
  return candidate;
}

/// Every offset at which the runs overlap enough to be judged, in ascending order.
std::vector<OffsetCandidate> candidates_for(const Pairing& pairing, RunFeatures a, RunFeatures b) {
  const cv::Mat1f distances = distances_between(a, b);
  std::vector<OffsetCandidate> candidates;
  int most_pairs = 0;
  const FrameNumber last = pairing.offset_that_pairs(a.first(), b.last());
  for (FrameNumber offset = pairing.offset_that_pairs(a.last(), b.first()); offset <= last;
       ++offset) {
    candidates.push_back(candidate_for(pairing.moved_to(offset), a, b, distances));
    most_pairs = std::max(most_pairs, candidates.back().pairs);
  }
  const int fewest_pairs = std::clamp(divide_up(most_pairs, 3), 2, 8);
  std::erase_if(candidates, [&](const auto& candidate) { return candidate.pairs < fewest_pairs; });
  return candidates;
}

/// A fade or an even pan changes alike at every offset. So of the offsets that correlate, those
/// whose pictures are much further apart than the nearest lose their score.
void discard_distant(std::vector<OffsetCandidate>& candidates) {
  const double highest =
      std::ranges::max(candidates, {}, &OffsetCandidate::correlation).correlation;
  double least = std::numeric_limits<double>::infinity();
  for (const OffsetCandidate& candidate : candidates) {
    if (candidate.correlation > 0.7 * highest) {
      least = std::min(least, candidate.distance);
    }
  }
  for (OffsetCandidate& candidate : candidates) {
    if (candidate.distance > (4 * least) + 1e-9) {
      candidate.correlation = 0;
    }
  }
}

/// The position of the best peak. A short overlap counts for less, since it may fit by chance.
std::size_t best_peak_of(const std::vector<OffsetCandidate>& candidates) {
  const auto weighted = [&](std::size_t i) {
    const OffsetCandidate& candidate = candidates[i];
    const bool is_peak =
        (i == 0 || candidates[i - 1].correlation <= candidate.correlation) &&
        (i + 1 == candidates.size() || candidates[i + 1].correlation <= candidate.correlation);
    return is_peak ? candidate.correlation * candidate.pairs / (candidate.pairs + 4) : -1;
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    best = weighted(i) > weighted(best) ? i : best;
  }
  return best;
}

bool is_about_as_close(const OffsetCandidate& candidate, const OffsetCandidate& yardstick) {
  return candidate.distance <= (1.5 * yardstick.distance) + 1e-9;
}

/// Whether the pictures part on the way from the best offset to another, as they do in a loop. Both
/// are elements of one array.
bool lies_beyond_a_gap(const OffsetCandidate& other, const OffsetCandidate& best) {
  return std::any_of(std::min(&other, &best), std::max(&other, &best), [&](const auto& between) {
    return !is_about_as_close(between, other) && !is_about_as_close(between, best);
  });
}

struct OffsetVerdict {
  std::optional<FrameNumber> offset;
  /// The match is so close that more frames could not show a better one.
  bool is_conclusive = false;
  bool is_looping = false;  ///< several offsets match equally well
};

/// What the videos' lengths and rates say about the offset.
struct OffsetHints {
  explicit OffsetHints(const Pairing& pairing)
      : ending_together(pairing.offset_that_pairs(pairing.a().count().value_or(0) - 1,
                                                  pairing.b().count().value_or(0) - 1)) {
    if (pairing.rule() == Pairing::Rule::by_time) {
      const double ratio = pairing.a().rate.value() / pairing.b().rate.value();
      slack = std::llround(std::ceil(std::max(ratio, 1 / ratio) - 0.01)) - 1;
    }
  }

  /// Videos mostly begin together, or else end together.
  std::optional<FrameNumber> likeliest_of(const std::vector<FrameNumber>& offsets) const {
    const std::vector likely{FrameNumber{0}, ending_together};
    const auto found = std::ranges::find_first_of(likely, offsets);
    return found != likely.end() ? std::optional(*found) : std::nullopt;
  }

  FrameNumber ending_together;
  /// Offsets this near to each other can pair the same pictures, if a faster video repeats them.
  FrameNumber slack = 0;
};

/// How another offset challenges the one that correlates best.
enum class Rivalry : std::uint8_t {
  none,
  repeat,  ///< it fits about as well, in another turn of a loop
  tie,     ///< it fits as well, on the same blurred peak
  doubt,   ///< it correlates less, but other evidence speaks for it
};

Rivalry rivalry_of(const OffsetCandidate& other, const OffsetCandidate& best,
                   const OffsetHints& hints) {
  const bool is_near_best =
      other.misfit() <= 3 * best.misfit() && other.correlation >= 0.9 * best.correlation;
  if (is_near_best && lies_beyond_a_gap(other, best)) {
    return Rivalry::repeat;
  }
  if (!is_about_as_close(other, best)) {
    return Rivalry::none;
  }
  // A poor encode of slow motion blurs the peak, and its noise can move the top by a few frames.
  // In such encodes, a wrong top led the right offset by up to 1.6 / pairs of its misfit.
  if (other.misfit() <= best.misfit() * (1.02 + (2.0 / best.pairs))) {
    return Rivalry::tie;
  }
  // An encode that lags moves the whole peak, away from closer pictures or from equal lengths.
  const bool is_much_closer = is_near_best && !is_about_as_close(best, other);
  const bool fits_the_lengths =
      other.offset == 0 && hints.ending_together == 0 && other.misfit() <= 1.3 * best.misfit();
  return is_much_closer || fits_the_lengths ? Rivalry::doubt : Rivalry::none;
}

OffsetVerdict judge_candidates(std::vector<OffsetCandidate> candidates, const OffsetHints& hints) {
  if (candidates.empty()) {
    return {};
  }
  discard_distant(candidates);
  const std::size_t peak = best_peak_of(candidates);
  const OffsetCandidate& best = candidates[peak];
  // At an end of the candidates, the peak itself may lie further out.
  const bool is_at_an_end = peak == 0 || peak + 1 == candidates.size();
  const double least_correlation = best.distance < unrelated_distance ? 0.2 : 0.5;
  if (best.correlation < least_correlation || (is_at_an_end && best.misfit() > 0.02)) {
    return {};
  }

  std::vector<FrameNumber> ties;
  std::vector<double> distances;
  bool is_looping = false;
  bool is_blurred = false;
  for (const OffsetCandidate& other : candidates) {
    const Rivalry rivalry = rivalry_of(other, best, hints);
    if (rivalry == Rivalry::repeat || rivalry == Rivalry::tie) {
      ties.push_back(other.offset);
    }
    if (rivalry != Rivalry::none && 3 * other.pairs >= best.pairs &&
        std::abs(other.offset - best.offset) > hints.slack) {
      (rivalry == Rivalry::repeat ? is_looping : is_blurred) = true;
    }
    distances.push_back(other.distance);
  }
  const std::optional<FrameNumber> likeliest = hints.likeliest_of(ties);
  if (is_blurred) {
    // The lengths decide only if they agree with the top, or the videos both begin and end
    // together.
    const bool is_settled = likeliest && (*likeliest == best.offset || hints.ending_together == 0);
    return {is_settled ? likeliest : std::nullopt};
  }
  if (is_looping && !likeliest) {
    return {.is_looping = true};
  }
  return {likeliest.value_or(best.offset),
          best.correlation > 0.5 && best.distance <= 0.05 * median_of(distances)};
}

/// The frame of B that one picture shows, if it clearly shows one.
std::optional<FrameNumber> frame_showing(const ThumbnailRun& picture, const ThumbnailRun& b) {
  const cv::Mat1f row = distances_between(RunFeatures(picture), RunFeatures(b));
  const std::vector<double> distances(row.begin(), row.end());
  const auto nearest = std::ranges::min_element(distances);
  return *nearest < 0.5 * std::min(median_of(distances), unrelated_distance)
             ? std::optional(nearest - distances.begin())
             : std::nullopt;
}

}  // namespace

OffsetEstimate find_offset(const Pairing& pairing, Size frame_size, const ThumbnailReader& read) {
  const auto estimate = [](std::optional<FrameNumber> offset) {
    using Basis = OffsetEstimate::Basis;
    return OffsetEstimate{offset.value_or(0), offset ? Basis::found : Basis::uncertain};
  };
  const FrameNumber count_a = pairing.a().count().value_or(0);
  const FrameNumber count_b = pairing.b().count().value_or(0);
  const FrameNumber longest = std::min(std::max(count_a, count_b), most_searched_frames);
  ThumbnailRun a;
  ThumbnailRun b;
  if (count_b == 1) {
    return estimate(0);
  }
  if (count_a == 1) {
    read(a, 1, b, longest);
    return estimate(frame_showing(a, b));
  }

  const OffsetHints hints(pairing);
  const auto judge_up_to = [&](FrameNumber length) {
    read(a, std::min(a.first + length, count_a), b, std::min(b.first + length, count_b));
    return judge_candidates(candidates_for(pairing, RunFeatures(a), RunFeatures(b)), hints);
  };
  constexpr std::size_t cheap_pixels = Size{3840, 2160}.area() * fewest_searched_frames;
  FrameNumber length =
      std::max(static_cast<FrameNumber>(cheap_pixels / frame_size.area()), fewest_searched_frames);
  OffsetVerdict verdict = judge_up_to(std::min(length, longest));
  while (!verdict.is_conclusive && length < longest) {
    length *= 4;
    verdict = judge_up_to(std::min(length, longest));
  }

  // The videos may begin with a still picture, or one may lack a long beginning.
  constexpr FrameNumber further_frames = 256;
  const auto try_from = [&](FrameNumber first_a, FrameNumber first_b) {
    if (!verdict.offset && !verdict.is_looping) {
      a = {std::max<FrameNumber>(first_a, 0)};
      b = {std::max<FrameNumber>(first_b, 0)};
      verdict = judge_up_to(further_frames);
    }
  };
  if (const FrameNumber middle = pairing.paired().value_or(FrameRange{}).last / 2;
      middle + further_frames > most_searched_frames) {
    try_from(middle, pairing.partner_of(middle).value_or(0));
  }
  if (std::max(count_a, count_b) > longest) {
    try_from(count_a - further_frames, count_b - further_frames);
  }
  return estimate(verdict.offset);
}

}  // namespace blitlens
