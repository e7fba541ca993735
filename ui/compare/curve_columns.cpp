#include "ui/compare/curve_columns.hpp"

#include <algorithm>
#include <cmath>

namespace blitlens::ui {
namespace {

void add_to_column(CurveColumns::Column& column, const FrameQuality& frame, Metric metric) {
  const FrameNumber number = frame.a.number;
  const FrameRange before = column.frames.value_or(FrameRange{number, number});
  column.frames = {std::min(before.first, number), std::max(before.last, number)};
  column.has_identical = column.has_identical || std::isinf(frame.average.psnr);
  if (const ScoredFrame scored{score_of(frame.average, metric), number};
      std::isfinite(scored.score)) {
    column.worst = std::min(column.worst.value_or(scored), scored);
    column.best = std::max(column.best, scored.score);
  }
  for (const std::size_t side : {0U, 1U}) {
    if (const CodedFrame& coded = side == 0 ? frame.a : frame.b;
        coded.bytes >= column.largest.at(side).bytes) {
      column.largest.at(side) = coded;
    }
  }
}

}  // namespace

double CurveColumns::Axis::step() const {
  return std::max(last_x - first_x, 1.0) /
         static_cast<double>(std::max<FrameNumber>(last_frame, 1));
}

double CurveColumns::Axis::x_of(FrameNumber number) const {
  return first_x + (step() * static_cast<double>(std::min(number, last_frame)));
}

FrameNumber CurveColumns::Axis::frame_at(double x) const {
  return std::clamp<FrameNumber>(std::llround((x - first_x) / step()), 0, last_frame);
}

bool CurveColumns::update(const Scores& scores, const Axis& axis) {
  const bool starts_again = axis != axis_ || scores.generation() != generation_;
  if (starts_again) {
    axis_ = axis;
    generation_ = scores.generation();
    taken_ = 0;
    columns_.assign(static_cast<std::size_t>(axis.x_of(axis.last_frame)) + 1, {});
  }
  const std::span<const FrameQuality> added = scores.frames().subspan(taken_);
  for (const FrameQuality& frame : added) {
    add_to_column(columns_[static_cast<std::size_t>(axis.x_of(frame.a.number))], frame,
                  axis.metric);
  }
  taken_ += added.size();
  return starts_again || !added.empty();
}

FrameNumber CurveColumns::frame_near(double x) const {
  constexpr int reach = 2;
  std::optional<ScoredFrame> worst;
  const auto end = std::min<std::ptrdiff_t>(std::lround(x) + reach + 1, std::ssize(columns_));
  for (auto at = std::max<std::ptrdiff_t>(std::lround(x) - reach, 0); at < end; ++at) {
    if (const std::optional<ScoredFrame>& each = columns_[at].worst) {
      worst = std::min(worst.value_or(*each), *each);
    }
  }
  return worst && axis_.step() < 1 ? worst->number : axis_.frame_at(x);
}

}  // namespace blitlens::ui
