#pragma once

#include <QObject>

#include "core/image/histogram.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::ui {

class Screen;
class TagLabel;

/// Labels along the bottom of the video, which say how the view differs from the plain frame.
class ViewTags : public QObject {
  Q_OBJECT

 public:
  explicit ViewTags(Screen& video);

  /// Updates the labels from the screen's view settings. `histogram` may be null.
  void refresh(const Histogram* histogram);

 private:
  QStringList remarks(const Histogram* histogram) const;

  Screen* video_;
  TagLabel* before_;
  TagLabel* middle_;
  TagLabel* after_;
};

/// Describes how much the filters changed the frame: "PSNR 31.24 dB, largest change 40", or
/// "identical".
QString change_text(const Histogram& histogram, const WorkingFormat& format);

}  // namespace blitlens::ui
