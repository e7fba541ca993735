#pragma once

#include <array>
#include <memory>
#include <optional>

#include <QObject>

#include "core/image/histogram.hpp"
#include "core/image/working_format.hpp"
#include "core/playback/playback.hpp"

class QToolButton;

namespace blitlens::ui {

class Screen;
class SsimLegend;
class TagLabel;

/// Labels along the bottom of the video, which say how the view differs from the plain frame.
class ViewTags : public QObject {
  Q_OBJECT

 public:
  explicit ViewTags(Screen& video);

  /// Updates the labels from the screen's view settings. `histogram` may be null.
  void refresh(const Histogram* histogram);
  /// Takes the names and frame numbers of two compared videos. Returns whether to call `refresh`.
  bool follow_pair(const PlaybackStatus& status);
  void set_bypassed(bool is_bypassed) { is_bypassed_ = is_bypassed; }

 signals:
  /// The user has clicked the crop's label, to remove the crop.
  void crop_clicked();

 private:
  /// What is shown of one of two videos.
  struct Side {
    QString name;
    QString state;  ///< such as "frame 12" or "no partner"

    bool operator==(const Side&) const = default;
  };

  void show_sides();
  void show_crop();
  QStringList remarks(const Histogram* histogram) const;

  Screen* video_;
  TagLabel* before_;
  TagLabel* middle_;
  TagLabel* after_;
  SsimLegend* legend_;
  QToolButton* crop_;
  std::optional<std::array<Side, 2>> pair_;  // A and B
  std::array<Input, 2> named_;               // the videos whose names `pair_` has
  bool has_partner_ = true;
  bool is_bypassed_ = false;
};

/// Describes how much the filters changed the frame: "PSNR 31.24 dB, largest change 40", or
/// "identical".
QString change_text(const Histogram& histogram, const WorkingFormat& format);

}  // namespace blitlens::ui
