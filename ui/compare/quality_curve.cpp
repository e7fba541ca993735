#include "ui/compare/quality_curve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <QMouseEvent>
#include <QPainter>

#include "core/timing/units.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int score_lane_height = 50;
constexpr int size_lane_height = 14;
constexpr int plot_overhang = 6;  // beyond the first and last frames, as far as the slider's handle
constexpr int gutter_for_legend = 120;

QColor colour_of_picture_type(char type) {
  switch (type) {
    case 'I':
      return theme::warning;
    case 'P':
      return theme::violet;
    case 'B':
      return theme::secondary_text;
    default:
      return theme::idle;
  }
}

QColor translucent(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

}  // namespace

QualityCurve::QualityCurve(const Scores& scores, QWidget* parent)
    : QWidget(parent), scores_(&scores) {
  setObjectName("quality curve");
  setAccessibleName("Quality of each frame");
  setFont(theme::monospace(10));
  setMouseTracking(true);
}

void QualityCurve::refresh(const CurveColumns::Axis& axis,
                           const std::vector<FrameRange>& unpaired) {
  const bool has_changed = columns_.update(*scores_, axis);
  if (has_changed || unpaired != unpaired_) {
    unpaired_ = unpaired;
    plot_ = QPixmap();
    update();
  }
}

void QualityCurve::mark_position(FrameNumber number) {
  if (number != position_) {
    for (const FrameNumber each : {position_, number}) {
      update(static_cast<int>(columns_.axis().x_of(each)) - 1, 0, 3, height());
    }
    position_ = number;
  }
}

bool QualityCurve::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::MouseMove || type == QEvent::MouseButtonPress) {
    follow_pointer(*static_cast<QMouseEvent*>(event));
    return true;
  }
  if ((type == QEvent::Leave || type == QEvent::Hide) && hovered_) {
    hovered_.reset();
    update();
    emit hover_ended();
  }
  return QWidget::event(event);
}

void QualityCurve::follow_pointer(const QMouseEvent& event) {
  const double x = event.position().x();
  const bool is_dragging = event.buttons().testFlag(Qt::LeftButton);
  const bool is_in_plot = x >= lane(0, 0).left();
  const FrameNumber number = columns_.frame_near(x);
  hovered_ = is_in_plot && !is_dragging ? std::optional(number) : std::nullopt;
  update();
  if (hovered_) {
    emit hovered(number, qRound(x));
    return;
  }
  emit hover_ended();
  if (is_dragging && (is_in_plot || event.type() == QEvent::MouseMove)) {
    emit chosen(number);
  }
}

void QualityCurve::paintEvent(QPaintEvent* /*event*/) {
  if (plot_.size() != size() * devicePixelRatioF()) {
    draw_plot();
  }
  QPainter painter(this);
  painter.drawPixmap(0, 0, plot_);
  const auto mark = [&](FrameNumber number, const QColor& colour) {
    painter.fillRect(static_cast<int>(columns_.axis().x_of(number)), 0, 1, height(), colour);
  };
  if (hovered_) {
    mark(*hovered_, translucent(theme::text, 90));
  }
  mark(position_, translucent(theme::text, 190));
}

void QualityCurve::draw_plot() {
  plot_ = QPixmap(size() * devicePixelRatioF());
  plot_.setDevicePixelRatio(devicePixelRatioF());
  plot_.fill(theme::window);
  QPainter painter(&plot_);
  painter.setFont(font());
  const QRectF whole = lane(0, height());
  painter.fillRect(whole, theme::base);
  for (const FrameRange& frames : unpaired_) {
    painter.fillRect(span_of(frames, whole), QBrush(theme::idle, Qt::BDiagPattern));
  }
  draw_scores(painter);
  draw_sizes(painter, 0);
  draw_sizes(painter, 1);
  if (whole.left() >= gutter_for_legend) {
    QRectF legend(4, score_lane_height + 2, whole.left(), 2 * size_lane_height);
    for (const char type : {'I', 'P', 'B'}) {
      draw_text(painter, legend, Qt::AlignLeft, QChar(type), colour_of_picture_type(type));
      legend.setLeft(legend.left() + 12);
    }
  }
}

/// The line follows each column's worst frame, and a band above it reaches to the best. Identical
/// frames are marked along the top.
void QualityCurve::draw_scores(QPainter& painter) const {
  const Metric metric = columns_.axis().metric;
  const QRectF area = lane(0, score_lane_height);
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const CurveColumns::Column& column : columns_.columns()) {
    if (column.worst) {
      lowest = std::min(lowest, column.worst->score);
      highest = std::max(highest, column.worst->score);
    }
  }
  lowest = std::min(lowest, highest - (metric == Metric::psnr ? 1 : 0.001));  // for a flat curve
  const auto y_of = [&](double score) {
    const double share = std::min((score - lowest) / (highest - lowest), 1.0);
    return std::round(area.bottom() - 5 - (share * (area.height() - 11)));
  };

  const CurveColumns::Column* previous = nullptr;
  for (const CurveColumns::Column& column : columns_.columns()) {
    if (!column.frames) {
      continue;
    }
    const QRectF span = span_of(*column.frames, area);
    const auto fill = [&](double top, double bottom, double width, const QColor& colour) {
      painter.fillRect(QRectF(span.left(), top, width, bottom - top), colour);
    };
    if (column.has_identical) {
      fill(area.top(), area.top() + 3, span.width(), theme::good);
    }
    if (column.worst) {
      const double y = y_of(column.worst->score);
      fill(y, area.bottom(), span.width(), translucent(theme::accent, 36));
      fill(y_of(column.best), y, span.width(), translucent(theme::accent, 100));
      fill(y - 1, y + 1, span.width(), theme::accent);
      if (previous != nullptr && previous->worst && previous->frames &&
          previous->frames->last + 1 == column.frames->first) {
        const double before = y_of(previous->worst->score);
        fill(std::min(y, before), std::max(y, before), 1, theme::accent);
      }
    }
    previous = &column;
  }

  if (const std::optional<ScoredFrame> worst = scores_->worst(metric)) {
    const QString unit = metric == Metric::psnr ? " dB" : "";
    draw_axis_label(painter, y_of(highest), score_number(highest, metric) + unit);
    draw_axis_label(painter, y_of(lowest) - 1, score_number(lowest, metric) + unit);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::rose);
    painter.drawEllipse(QPointF(columns_.axis().x_of(worst->number), y_of(worst->score)), 3.5, 3.5);
    painter.restore();
  } else if (!scores_->frames().empty() && std::isinf(scores_->frames().front().average.psnr)) {
    draw_axis_label(painter, area.top() + 6, "identical");
  }
}

/// Each file has a scale of its own, since a master's frames can dwarf an encode's. Heights are
/// the square roots of the sizes, since keyframes dwarf the others too.
void QualityCurve::draw_sizes(QPainter& painter, std::size_t side) const {
  const QRectF area = lane(
      score_lane_height + 1 + (static_cast<int>(side) * (size_lane_height + 1)), size_lane_height);
  painter.fillRect(QRectF(area.left(), area.top() - 1, area.width(), 1), theme::faint_line);
  std::int32_t most = 0;
  for (const CurveColumns::Column& column : columns_.columns()) {
    most = std::max(most, column.largest.at(side).bytes);
  }
  const QString name = side == 0 ? "A" : "B";
  if (most == 0) {
    draw_axis_label(painter, area.center().y(), name);
    return;
  }
  draw_axis_label(painter, area.center().y(),
                  name + ": " + to_qt(bytes_text(static_cast<std::uint64_t>(most))));
  for (const CurveColumns::Column& column : columns_.columns()) {
    if (column.frames) {
      const CodedFrame& frame = column.largest.at(side);
      QRectF bar = span_of(*column.frames, area);
      const double share = std::sqrt(static_cast<double>(frame.bytes) / most);
      bar.setTop(area.bottom() - std::ceil((area.height() - 1) * share));
      bar.setRight(bar.right() - (bar.width() >= 4 ? 1 : 0));
      painter.fillRect(bar, colour_of_picture_type(frame.picture_type));
    }
  }
}

void QualityCurve::draw_axis_label(QPainter& painter, double middle, const QString& text) const {
  const double room = lane(0, 0).left() - 5;
  if (fontMetrics().horizontalAdvance(text) <= room) {
    draw_text(painter, {0, middle - 6, room, 12}, Qt::AlignRight, text, theme::secondary_text);
  }
}

QRectF QualityCurve::lane(double top, double height) const {
  const double left = std::floor(columns_.axis().first_x) - plot_overhang;
  return {left, top, std::ceil(columns_.axis().last_x) + plot_overhang - left, height};
}

QRectF QualityCurve::span_of(const FrameRange& frames, const QRectF& lane) const {
  const CurveColumns::Axis& axis = columns_.axis();
  const double left = std::round(axis.x_of(frames.first) - (axis.step() / 2));
  const double right = std::round(axis.x_of(frames.last) + (axis.step() / 2));
  return lane & QRectF(left, lane.top(), std::max(right - left, 1.0), lane.height());
}

}  // namespace blitlens::ui
