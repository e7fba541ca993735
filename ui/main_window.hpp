#pragma once

#include <memory>

#include <QMainWindow>

#include "ui/actions.hpp"
#include "ui/player_link.hpp"
#include "ui/survey.hpp"

namespace blitlens::ui {

class Banner;
class DeviceMenu;
class FilterPanel;
class RecentFiles;
class Screen;
class StatusBar;
class StrategySelector;
class Timeline;

/// Puts the viewer's parts together, and connects them to the player.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow(const Settings& settings, DecoderChoice decoder, const DeviceChoice& devices = {});

  void open(const OpenRequest& request);
  Player& player() { return link_.player(); }
  const Survey& survey() const { return survey_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void lay_out();
  void build_menus();
  void connect_playback();
  void connect_survey();
  void connect_window();

  void follow(const PlaybackStatus& status);
  Settings settings() const;
  void send_settings();
  void open_race();
  void open_chosen(const QString& path);
  void ask_for_file();
  void show_chrome(bool shown);

  PlayerLink link_;
  Survey survey_;
  Actions actions_;
  Screen* screen_;
  Banner* banner_;
  Timeline* timeline_;
  StrategySelector* selector_;
  FilterPanel* filters_;
  QDockWidget* dock_;
  QToolBar* toolbar_;
  StatusBar* status_bar_;
  RecentFiles* recent_;
  DeviceMenu* devices_;

  std::shared_ptr<const MediaInfo> titled_;  // the file that the title names
  bool shows_pause_icon_ = false;
};

}  // namespace blitlens::ui
