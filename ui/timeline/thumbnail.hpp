#pragma once

#include <QImage>

#include "blitlens/display.hpp"
#include "core/image/frame.hpp"

namespace blitlens::ui {

/// What makes a thumbnail resemble the picture on screen.
struct ThumbnailStyle {
  QSize largest;        ///< in device pixels
  PictureFormat shown;  ///< the source of the picture on screen, with the user's colour settings
  DisplaySettings display;
  RangeFit range_fit = RangeFit::off;

  bool operator==(const ThumbnailStyle&) const = default;
};

/// A host frame without filters, upright and in its true shape, as large as the style allows. It
/// reads only a sample of the pixels, so it is quick at any size. It may be called on any thread.
QImage make_thumbnail(const Frame& frame, const ThumbnailStyle& style);

}  // namespace blitlens::ui
