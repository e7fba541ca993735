#pragma once

#include <QStatusBar>

#include "core/playback/playback.hpp"

class QLabel;
class QToolButton;

namespace blitlens::ui {

class ChainModel;
class Screen;

/// Whether the open file has a single picture. Empty while that is not known.
std::optional<bool> is_still_image(const PlaybackStatus& status);

/// Shows the video's format, which a message may cover for a while. Beside that it always shows the
/// pixel under the pointer, the zoom and the number of filters. A wide window adds the decoder, the
/// strategy and the dropped frames.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  StatusBar(const Screen& screen, const ChainModel& chain);

  void update_from(const PlaybackStatus& status);
  void show_message(const QString& message);

 signals:
  void filters_clicked();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void show_format_or_message();
  void show_pixel(bool is_hovering);
  void show_zoom(const Screen& screen);
  void show_filters(const ChainModel& chain);

  QString format_;
  QString reading_;  // the inspector keeps it up to date even after the pointer has left
  bool is_hovering_ = false;
  bool is_reading_long_ = false;
  QLabel* video_;
  QLabel* pixel_;
  QLabel* zoom_;
  QToolButton* filters_;
  QLabel* pipeline_;
};

}  // namespace blitlens::ui
