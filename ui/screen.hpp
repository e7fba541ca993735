#pragma once

#include <QTimer>

#include "ui/player_link.hpp"
#include "ui/survey.hpp"
#include "ui/video_widget.hpp"

class QLabel;

namespace blitlens::ui {

class Overlay;

/// The video with its overlay, kept up to date with a player. At rest it runs no timer.
class Screen : public VideoWidget {
  Q_OBJECT

 public:
  Screen(PlayerLink& link, const Survey& survey, QWidget* parent = nullptr);

  void show_overlay(bool shown);
  void show_details(bool shown);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void follow(const PlaybackStatus& status);
  void schedule_overlay();
  void refresh_overlay();

  PlayerLink* link_;
  const Survey* survey_;
  Overlay* overlay_;
  QLabel* invitation_;
  QTimer overlay_timer_;
  bool shows_details_ = true;
  bool was_playing_ = false;
  bool is_watched_ = true;
};

}  // namespace blitlens::ui
