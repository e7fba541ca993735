#pragma once

#include <optional>

#include <QObject>

#include "core/image/geometry.hpp"

namespace blitlens::ui {

/// The rectangle that the user has selected, in pixels of the upright picture. It always lies
/// inside the picture.
class Selection : public QObject {
  Q_OBJECT

 public:
  const std::optional<Rect>& rect() const { return rect_; }
  /// Selects the part of the rectangle that is inside the picture, if there is one.
  void set(const std::optional<Rect>& rect);
  /// Whether the selection is exactly the part of `region` that is inside the picture.
  bool matches(const std::optional<Rect>& region) const;

  /// The size of the upright picture, which is 0 by 0 until there is one.
  Size picture() const { return picture_; }
  /// Clears a selection that does not fit in the new picture.
  void set_picture(Size picture);

 signals:
  /// The rectangle or the picture's size has changed.
  void changed();
  /// The user has begun, or finished, to move or resize the selection. Selecting anew is not an
  /// adjustment.
  void adjusting_changed(bool is_adjusting);

 private:
  std::optional<Rect> rect_;
  Size picture_;
};

}  // namespace blitlens::ui
