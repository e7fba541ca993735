#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include <QRect>

#include "blitlens/annotations.hpp"
#include "core/image/view_settings.hpp"

namespace blitlens::ui {

/// Places boxes, points and their labels in one pane. Results are in device pixels.
class AnnotationLayout {
 public:
  /// `stored` is the picture's size before its orientation is applied. Labels keep clear of the
  /// `panels`.
  AnnotationLayout(const Placement& placement, const Rect& pane, Size stored,
                   Orientation orientation, const std::vector<QRect>& panels = {});

  /// The pixels within a box, at least one. Sides that are far out of sight are brought nearer.
  /// Empty if the box is not finite, or covers nothing of the picture that is in sight.
  std::optional<QRect> area_of(const cv::Rect2f& box) const;
  /// Empty unless the point is on the part of the picture that is in sight.
  std::optional<QPoint> position_of(cv::Point2f point) const;

  // These reserve a place for a label, within the pane and clear of all earlier labels. They return
  // empty if there is none.
  std::optional<QRect> place_label_on_box(QSize label, const QRect& box);
  std::optional<QRect> place_label_beside(QSize label, const QRect& dot);

 private:
  Vector to_screen(Vector stored) const;
  std::optional<QRect> take_first_free(QSize label, std::initializer_list<QPoint> corners);

  Placement placement_;
  QRect pane_;
  QRect covered_;
  Size upright_;
  Orientation orientation_;
  std::vector<QRect> panels_;
  std::vector<QRect> taken_;  // by the panels and the labels so far
};

}  // namespace blitlens::ui
