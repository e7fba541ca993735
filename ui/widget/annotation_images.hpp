#pragma once

#include <string_view>

#include <QFont>
#include <QImage>
#include <QString>
#include <opencv2/core/matx.hpp>

// Draws the small images of which annotations are made. They are premultiplied RGBA, and all sizes
// are in device pixels.
namespace blitlens::ui {

/// A program's text as one line, of limited length.
QString label_line(std::string_view text);

/// The size of `label_image`.
QSize label_size(const QString& line, const QFont& font, int most_width);
/// The line in black or white on a plate of the colour. It is elided if it does not fit.
QImage label_image(const QString& line, const QFont& font, QSize size, cv::Vec3b colour);

/// A white disc with a dark rim. Its width is odd, so that it has a middle pixel.
QImage dot_image(double device_pixel_ratio);

}  // namespace blitlens::ui
