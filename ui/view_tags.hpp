#pragma once

#include <QObject>

#include "core/image/histogram.hpp"

class QLabel;

namespace blitlens::ui {

class ZoomableVideo;

/// Labels along the bottom of the video, which say whatever makes it other than the plain frame.
class ViewTags : public QObject {
  Q_OBJECT

 public:
  explicit ViewTags(ZoomableVideo& video);

  /// `histogram` may be null.
  void refresh(const Histogram* histogram);

 private:
  QStringList remarks(const Histogram* histogram) const;

  ZoomableVideo* video_;
  QLabel* before_;
  QLabel* middle_;
  QLabel* after_;
};

/// "PSNR 31.24 dB, largest change 40", or "identical".
QString change_text(const Histogram& histogram);

}  // namespace blitlens::ui
