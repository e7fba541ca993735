#include "ui/screen/selection.hpp"

#include "core/image/region.hpp"

namespace blitlens::ui {

void Selection::set(const std::optional<Rect>& rect) {
  const std::optional<Rect> inside = rect ? clipped(*rect, picture_) : std::nullopt;
  if (inside != rect_) {
    rect_ = inside;
    emit changed();
  }
}

bool Selection::matches(const std::optional<Rect>& region) const {
  return rect_ && region && clipped(*region, picture_) == rect_;
}

void Selection::set_picture(Size picture) {
  if (picture != picture_) {
    picture_ = picture;
    if (!matches(rect_)) {
      rect_.reset();
    }
    emit changed();
  }
}

}  // namespace blitlens::ui
