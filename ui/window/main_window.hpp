#pragma once

#include <QMainWindow>
#include <QTimer>

#include "ui/controls/actions.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/filters/files_in_use.hpp"
#include "ui/session/capability_probe.hpp"
#include "ui/session/player_link.hpp"
#include "ui/settings/kernel_guard.hpp"
#include "ui/settings/preferences.hpp"

class QDialog;

namespace blitlens::ui {

class Banner;
class DeviceMenu;
class FileMenu;
class FilterMenu;
class FilterPanel;
class Inspector;
class PlaybackMenu;
class Screen;
class StatusBar;
class StrategySelector;
class Timeline;
class VideoMenu;
class ViewMenu;

/// Puts the viewer's parts together, and connects them to the player.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const Preferences& initial);
  ~MainWindow() override;

  void open(const OpenRequest& request);
  Player& player() { return link_.player(); }
  const CapabilityProbe& capability_probe() const { return capability_probe_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void changeEvent(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void lay_out();
  void build_menus();
  void connect_playback();
  void connect_filters();
  void connect_capability_probe();
  void connect_window();

  void update_from(const PlaybackStatus& status);
  void follow_new_source(const MediaInfo& info);
  void warn_about_profile(const IccProfile& profile);
  bool shows_histogram() const;
  std::optional<ValueRange> histogram_range() const;
  Settings settings() const;
  void send_settings();
  void store_preferences();
  void show_message(const QString& message);
  void open_stream(int index);
  void open_race();
  void open_export();
  void open_with_playback_paused(QDialog* dialog);
  void show_chrome();

  KernelGuard kernel_guard_;  // outlives the player, which runs the kernels
  PlayerLink link_;
  CapabilityProbe capability_probe_;
  Actions actions_;
  Preferences stored_;  // the preferences as last saved, or as at start-up
  QTimer store_timer_;
  ChainModel chain_;
  FilesInUse files_in_use_;

  Screen* screen_;
  FileMenu* file_menu_;
  PlaybackMenu* playback_menu_;
  VideoMenu* video_menu_;
  ViewMenu* view_menu_ = nullptr;
  FilterMenu* filter_menu_;
  DeviceMenu* devices_;
  Banner* banner_;
  Timeline* timeline_;
  StrategySelector* selector_;
  FilterPanel* filters_;
  Inspector* inspector_;
  QDockWidget* filters_dock_ = nullptr;
  QDockWidget* inspector_dock_ = nullptr;
  QToolBar* toolbar_;
  StatusBar* status_bar_;

  std::shared_ptr<const MediaInfo> source_;  // the video that the title and menus describe
  std::optional<ValueRange> sent_histogram_range_;
  IccProfile profile_;
  bool has_opened_ = false;
};

}  // namespace blitlens::ui
