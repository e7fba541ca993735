#pragma once

#include <memory>

#include <QMainWindow>
#include <QPointer>

#include "ui/compare/compare_panel.hpp"
#include "ui/compare/comparer.hpp"
#include "ui/controls/actions.hpp"
#include "ui/filters/chain_model.hpp"
#include "ui/filters/files_in_use.hpp"
#include "ui/playlist/playlist.hpp"
#include "ui/remote/caller_link.hpp"
#include "ui/session/capability_probe.hpp"
#include "ui/session/player_link.hpp"
#include "ui/settings/kernel_guard.hpp"
#include "ui/settings/preference_store.hpp"
#include "ui/window/docks.hpp"
#include "ui/window/focus_keys.hpp"
#include "ui/window/full_screen.hpp"

namespace blitlens::ui {

class Banner;
class ConnectionLabel;
class DeviceMenu;
class ExportDialog;
class FileMenu;
class FilterMenu;
class FilterPanel;
class Inspector;
class PlaybackMenu;
class RaceTimes;
class RegionMenu;
class Screen;
class SoundMenu;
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

  /// See Playlist::open.
  void open(const OpenRequest& request, const std::vector<std::filesystem::path>& more = {});
  CallerLink& caller() { return caller_; }
  Comparer& comparer() { return comparer_; }
  Player& player() { return link_.player(); }
  const CapabilityProbe& capability_probe() const { return capability_probe_; }

 protected:
  // In window_drops.cpp.
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

  void closeEvent(QCloseEvent* event) override;

 private:
  // In window_layout.cpp.
  void lay_out();
  void build_menus();
  void connect_panels();
  void dismiss();

  // In window_preferences.cpp.
  void apply_preferences(const Preferences& initial);
  void collect_preferences(Preferences& now) const;

  // In window_jobs.cpp.
  void open_race();
  void show_race(std::shared_ptr<const CapturedFrames> captured);
  void open_export();

  // In window_compare.cpp.
  void connect_comparison();
  void follow_pair(const PlaybackStatus& status);

  void show_title();
  void connect_playlist();
  void connect_playback();
  void connect_filters();
  void connect_capability_probe();
  void connect_window();

  void update_from(const PlaybackStatus& status);
  void follow_new_source(const MediaInfo& info);
  void warn_about_profile(const IccProfile& profile);
  Inspection inspection() const;
  Settings job_settings() const;
  Settings settings() const;
  void send_settings();
  void send_changed_inspection();

  KernelGuard kernel_guard_;  // outlives the player, which runs the kernels
  PlayerLink link_;
  CapabilityProbe capability_probe_;
  Actions actions_;
  PreferenceStore store_;
  ChainModel chain_;
  FilesInUse files_in_use_;
  Playlist playlist_;
  Comparer comparer_;

  Screen* screen_;
  ConnectionLabel* connection_;
  FileMenu* file_menu_;
  PlaybackMenu* playback_menu_;
  VideoMenu* video_menu_;
  SoundMenu* sound_menu_;
  ViewMenu* view_menu_ = nullptr;
  FilterMenu* filter_menu_;
  RegionMenu* region_menu_;
  DeviceMenu* devices_;
  Banner* banner_;
  Timeline* timeline_;
  StrategySelector* selector_;
  FilterPanel* filters_;
  Inspector* inspector_;
  StatusBar* status_bar_;
  std::unique_ptr<ComparePanel> compare_panel_;  // must not outlive the comparer
  RaceTimes* race_times_ = nullptr;
  QPointer<ExportDialog> recorder_;  // stays open beside a live source
  Docks docks_;  // declared after the player and the chain, which its panels use
  std::optional<FullScreen> full_screen_;
  FocusKeys focus_keys_;
  CallerLink caller_{*this, *screen_, link_};

  std::shared_ptr<const MediaInfo> source_;  // the video that the title and menus describe
  Inspection sent_inspection_;
  IccProfile profile_;
  bool has_opened_ = false;
  bool is_still_ = false;
  bool has_chosen_files_ = false;  // the playlist is more than one file's neighbours
  bool shows_playlist_ = true;     // for chosen files, until the user closes it
  bool had_filters_;
  bool is_for_a_sender_;
};

}  // namespace blitlens::ui
