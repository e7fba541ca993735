#include "ui/compare/scores.hpp"

#include <algorithm>
#include <cmath>

namespace blitlens::ui {
namespace {

std::optional<ScoredFrame> as_ranked(const FrameQuality& frame, Metric metric) {
  const double score = score_of(frame.average, metric);
  if (std::isinf(frame.average.psnr) || std::isnan(score)) {
    return std::nullopt;
  }
  return ScoredFrame{score, frame.a.number};
}

}  // namespace

double score_of(const Quality& quality, Metric metric) {
  return metric == Metric::psnr ? quality.psnr : quality.ssim;
}

QString score_number(double score, Metric metric) {
  if (!std::isfinite(score)) {
    return score > 0 ? "∞" : "–";
  }
  return QString::number(score, 'f', metric == Metric::psnr ? 2 : 4);
}

QString score_text(double score, Metric metric) {
  return QString(metric == Metric::psnr ? "PSNR %1 dB" : "SSIM %1")
      .arg(score_number(score, metric));
}

void Scores::extend(std::span<const FrameQuality> frames) {
  for (std::size_t place = frames_.size(); place < frames.size(); ++place) {
    const auto number = static_cast<std::size_t>(frames[place].a.number);
    places_.resize(std::max(places_.size(), number + 1), -1);
    places_[number] = static_cast<std::int32_t>(place);
    for (const Metric metric : {Metric::psnr, Metric::ssim}) {
      std::optional<ScoredFrame>& lowest = worst_.at(static_cast<std::size_t>(metric));
      if (const auto frame = as_ranked(frames[place], metric);
          frame && (!lowest || *frame < *lowest)) {
        lowest = frame;
      }
    }
  }
  frames_ = frames;
}

void Scores::clear() {
  frames_ = {};
  places_ = std::vector<std::int32_t>();
  worst_ = {};
  ++generation_;
}

const FrameQuality* Scores::find(FrameNumber number) const {
  const bool is_measured = number >= 0 && number < std::ssize(places_) && places_[number] >= 0;
  return is_measured ? &frames_[places_[number]] : nullptr;
}

std::optional<ScoredFrame> Scores::worst(Metric metric) const {
  return worst_.at(static_cast<std::size_t>(metric));
}

std::optional<ScoredFrame> Scores::beside(const ScoredFrame& from, int direction,
                                          Metric metric) const {
  const auto precedes = [direction](const ScoredFrame& one, const ScoredFrame& other) {
    return direction > 0 ? one < other : other < one;
  };
  std::optional<ScoredFrame> nearest;
  for (const FrameQuality& each : frames_) {
    if (const auto frame = as_ranked(each, metric);
        frame && precedes(from, *frame) && (!nearest || precedes(*frame, *nearest))) {
      nearest = frame;
    }
  }
  return nearest;
}

std::int64_t Scores::rank_of(const ScoredFrame& frame, Metric metric) const {
  return 1 + std::ranges::count_if(frames_, [&](const FrameQuality& each) {
           const std::optional<ScoredFrame> other = as_ranked(each, metric);
           return other && *other < frame;
         });
}

}  // namespace blitlens::ui
