#include "ui/widget/annotation_images.hpp"

#include <algorithm>
#include <utility>

#include <QFontMetrics>
#include <QPainter>

#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

int label_padding(const QFontMetrics& metrics) {
  return metrics.height() / 4;
}

}  // namespace

QString label_line(std::string_view text) {
  constexpr std::size_t more_than_fits = 400;
  QString line = to_qt(text.substr(0, more_than_fits));
  for (QChar& letter : line) {
    if (letter.category() == QChar::Other_Control) {
      letter = ' ';
    }
  }
  return line.simplified();
}

QSize label_size(const QString& line, const QFont& font, int most_width) {
  const QFontMetrics metrics(font);
  const int width = metrics.horizontalAdvance(line) + 1 + (2 * label_padding(metrics));
  return {std::min(width, most_width), metrics.height() + 2};
}

QImage label_image(const QString& line, const QFont& font, QSize size, cv::Vec3b colour) {
  const QColor plate(colour[0], colour[1], colour[2]);
  const bool is_light = (0.299 * colour[0]) + (0.587 * colour[1]) + (0.114 * colour[2]) > 125;
  const QFontMetrics metrics(font);
  const int padding = label_padding(metrics);
  QImage image(size, QImage::Format_RGBA8888_Premultiplied);
  image.fill(plate);
  QPainter painter(&image);
  painter.setFont(font);
  painter.setPen(is_light ? Qt::black : Qt::white);
  painter.drawText(padding, 1 + metrics.ascent(),
                   metrics.elidedText(line, Qt::ElideRight, size.width() - (2 * padding)));
  return image;
}

QImage dot_image(double device_pixel_ratio) {
  const int side = (2 * qRound(4 * device_pixel_ratio)) + 1;
  QImage image(side, side, QImage::Format_RGBA8888_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const QPointF centre(side / 2.0, side / 2.0);
  for (const auto& [colour, radius] : {std::pair(QColor(0, 0, 0, 200), side / 2.0),
                                       {Qt::white, (side / 2.0) - device_pixel_ratio}}) {
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius, radius);
  }
  return image;
}

}  // namespace blitlens::ui
