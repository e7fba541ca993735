#pragma once

#include <vector>

#include <QPixmap>
#include <QWidget>

#include "ui/compare/curve_columns.hpp"

namespace blitlens::ui {

/// Plots each frame's score, and under it the size and type of each file's frames. The part to the
/// left of the plot holds the axes' labels. The plot is drawn again only when its data changes.
class QualityCurve : public QWidget {
  Q_OBJECT

 public:
  static constexpr int fixed_height = 80;

  QualityCurve(const Scores& scores, QWidget* parent);

  /// Takes in the new scores. `unpaired` are the frames of A that have no partner.
  void refresh(const CurveColumns::Axis& axis, const std::vector<FrameRange>& unpaired);
  void mark_position(FrameNumber number);

 signals:
  /// The pointer is at `x`, where a click would go to frame `number`.
  void hovered(blitlens::FrameNumber number, int x);
  void hover_ended();
  /// The user has clicked on a frame, or dragged to it.
  void chosen(blitlens::FrameNumber number);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void follow_pointer(const QMouseEvent& event);
  void draw_plot();
  void draw_scores(QPainter& painter) const;
  void draw_sizes(QPainter& painter, std::size_t side) const;
  void draw_axis_label(QPainter& painter, double middle, const QString& text) const;
  /// The plot's part of these rows of the widget.
  QRectF lane(double top, double height) const;
  /// The part of the lane that these frames take, which is at least a pixel wide.
  QRectF span_of(const FrameRange& frames, const QRectF& lane) const;

  const Scores* scores_;
  CurveColumns columns_;
  std::vector<FrameRange> unpaired_;
  QPixmap plot_;  // null if it has to be drawn again
  FrameNumber position_ = 0;
  std::optional<FrameNumber> hovered_;
};

}  // namespace blitlens::ui
