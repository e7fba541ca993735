#pragma once

#include <QTimer>

#include "ui/player_link.hpp"
#include "ui/survey.hpp"
#include "ui/zoomable_video.hpp"

class QLabel;

namespace blitlens::ui {

class Overlay;
class ViewTags;
class WipeHandle;

/// The video with its overlay and labels, kept up to date with a player. At rest it runs no timer.
class Screen : public ZoomableVideo {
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
  void refresh_tools();

  PlayerLink* link_;
  const Survey* survey_;
  WipeHandle* wipe_;
  Overlay* overlay_;
  ViewTags* tags_;
  std::shared_ptr<const Histogram> histogram_;
  QLabel* invitation_;
  QTimer overlay_timer_;
  bool shows_details_ = true;
  bool was_playing_ = false;
  bool is_watched_ = true;
};

}  // namespace blitlens::ui
