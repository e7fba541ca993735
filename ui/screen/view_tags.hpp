#pragma once

#include <QObject>

#include "core/image/histogram.hpp"
#include "core/image/working_format.hpp"

class QToolButton;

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
  void set_bypassed(bool is_bypassed) { is_bypassed_ = is_bypassed; }

 signals:
  /// The user has clicked the crop's label, to remove the crop.
  void crop_clicked();

 private:
  void show_crop();
  QStringList remarks(const Histogram* histogram) const;

  Screen* video_;
  TagLabel* before_;
  TagLabel* middle_;
  TagLabel* after_;
  QToolButton* crop_;
  bool is_bypassed_ = false;
};

/// Describes how much the filters changed the frame: "PSNR 31.24 dB, largest change 40", or
/// "identical".
QString change_text(const Histogram& histogram, const WorkingFormat& format);

}  // namespace blitlens::ui
