#include "ui/window/main_window.hpp"

#include <QApplication>

#include "core/filters/icc_profile.hpp"
#include "ui/controls/banner.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/filters/filter_menu.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/filters/region_menu.hpp"
#include "ui/inspector/inspector.hpp"
#include "ui/menus/device_menu.hpp"
#include "ui/menus/file_menu.hpp"
#include "ui/menus/playback_menu.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/menus/video_menu.hpp"
#include "ui/menus/view_menu.hpp"
#include "ui/screen/connection_label.hpp"
#include "ui/screen/screen.hpp"
#include "ui/session/input_names.hpp"
#include "ui/settings/settings_file.hpp"
#include "ui/sound/sound_menu.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/text.hpp"
#include "ui/window/help.hpp"
#include "ui/window/status_bar.hpp"

namespace blitlens::ui {
namespace {

/// Whether a notice of the player's only describes a flaw of the open file, which plays anyway.
bool is_remark_on_file(const QString& notice, const PlaybackStatus& status) {
  const SourceStatus& source = status.source;
  const auto says = [&](const std::string& remark) {
    return notice == to_qt(fmt::format("{}: {}", source.info->input.path.string(), remark));
  };
  return source.info && (says(source.info->warning) || says(describe(source.damage)));
}

}  // namespace

MainWindow::MainWindow(const Preferences& initial)
    : actions_(*this),
      store_(initial, [this](Preferences& now) { collect_preferences(now); }),
      chain_(initial.chain),
      files_in_use_{&chain_, initial.preset},
      playlist_(actions_, link_, this),
      comparer_(actions_, link_, playlist_, this),
      screen_(new Screen(link_, capability_probe_)),
      connection_(new ConnectionLabel(*screen_)),
      file_menu_(new FileMenu(actions_, playlist_, *screen_, files_in_use_, this)),
      playback_menu_(new PlaybackMenu(actions_, link_, initial.cache_bytes, this)),
      video_menu_(new VideoMenu(actions_, initial.colour, initial.deinterlace, this)),
      sound_menu_(new SoundMenu(actions_, link_, initial, this)),
      filter_menu_(
          new FilterMenu(actions_, chain_, files_in_use_, *screen_, capability_probe_, this)),
      region_menu_(new RegionMenu(actions_, *screen_, chain_, link_, this)),
      devices_(new DeviceMenu(initial.devices, this)),
      banner_(new Banner),
      timeline_(new Timeline(actions_, link_, *screen_, playback_menu_->speeds())),
      selector_(new StrategySelector(initial.strategy, *this)),
      filters_(new FilterPanel(chain_, *filter_menu_, screen_->selection(), link_)),
      inspector_(new Inspector(link_, initial.analyses)),
      status_bar_(new StatusBar(*screen_, chain_)),
      docks_(*this),
      focus_keys_(*this, *screen_, actions_.play),
      had_filters_(!initial.chain.empty()),
      is_for_a_sender_(initial.is_for_a_sender) {
  lay_out();
  apply_preferences(initial);
  build_menus();
  connect_panels();
  connect_playlist();
  connect_playback();
  connect_comparison();
  connect_filters();
  connect_capability_probe();
  connect_window();
  for (const QString& warning : initial.warnings) {
    banner_->add(warning);
  }

  link_.post(&Playback::choose_devices, initial.devices);
  send_settings();
  link_.post(&Playback::choose_decoder, initial.decoder);
}

void MainWindow::open(const OpenRequest& request, const std::vector<std::filesystem::path>& more) {
  playlist_.open(request, more);
}

void MainWindow::show_title() {
  QString title = playlist_.title();
  if (files_in_use_.second_video) {
    title += " vs " + title_of(files_in_use_.second_video->path);
  }
  // Escape [*], which is Qt's placeholder for the window-modified mark.
  setWindowTitle(title.isEmpty() ? "Blitlens"
                                 : QString(title).replace("[*]", "[*][*]") + " — Blitlens");
  if (full_screen_) {
    full_screen_->announce(title);
  }
}

void MainWindow::connect_playlist() {
  connect(&playlist_, &Playlist::opening, this, [this] {
    if (has_opened_) {  // the first file must not clear the start-up warnings
      banner_->clear();
    }
    has_opened_ = true;
  });
  connect(&playlist_, &Playlist::opened, this, [this](const Input&, bool replaces_another) {
    if (replaces_another && !comparer_.is_swapping()) {  // paging keeps the zoom too
      screen_->zoom_to_fit();
    }
  });
  connect(&playlist_, &Playlist::title_changed, this, &MainWindow::show_title);
  // While there is no picture, the reason for that stays.
  const auto add_file_notice = [this](const QString& text) {
    banner_->add_while(text, [this] { return !link_.player().status().frame; });
  };
  connect(&playlist_, &Playlist::notice, this, add_file_notice);
  connect(&link_, &PlayerLink::open_failed, this,
          [this, add_file_notice](const OpenRequest&, const QString& why) {
            if (banner_->lines().contains(why)) {  // the playlist may have reworded it
              add_file_notice(why);
            }
          });
  connect(&playlist_, &Playlist::notice_withdrawn, banner_, &Banner::withdraw);
  connect(&playlist_, &Playlist::message, status_bar_, &StatusBar::show_message);
  connect(video_menu_, &VideoMenu::stream_requested, &playlist_, &Playlist::open_stream);
}

void MainWindow::connect_playback() {
  connect(actions_.go_to, &QAction::triggered, this, [this] {
    full_screen_->show_controls();
    timeline_->ask_for_position();
  });
  connect(timeline_, &Timeline::refused, banner_, &Banner::add_passing);
  connect(screen_, &Screen::pixel_hovered, inspector_,
          [this](QPoint pixel) { inspector_->probe({pixel.x(), pixel.y()}); });
  connect(screen_, &Screen::pointer_left, inspector_, &Inspector::stop_hovering);
  connect(actions_.software_decoding, &QAction::toggled, this, [this](bool software) {
    link_.post(&Playback::choose_decoder,
               software ? DecoderChoice::software : DecoderChoice::automatic);
  });
  connect(actions_.overlap, &QAction::toggled, this, &MainWindow::send_settings);
  connect(video_menu_, &VideoMenu::settings_changed, this, &MainWindow::send_settings);
  connect(view_menu_, &ViewMenu::changed, this, &MainWindow::send_settings);
  connect(inspector_, &Inspector::analyses_changed, this, &MainWindow::send_settings);
  connect(screen_, &Screen::view_changed, this, &MainWindow::send_changed_inspection);
  connect(&docks_, &Docks::changed, this, &MainWindow::send_changed_inspection);
  connect(selector_, &StrategySelector::choice_changed, banner_, &Banner::clear);
  connect(selector_, &StrategySelector::choice_changed, this, &MainWindow::send_settings);

  connect(sound_menu_, &SoundMenu::changed, this, [this](const QString& message) {
    status_bar_->show_message(message);
    store_.schedule();
  });
  connect(sound_menu_, &SoundMenu::problem_appeared, banner_, &Banner::add);
  connect(sound_menu_, &SoundMenu::problem_cleared, banner_, &Banner::withdraw);

  connect(&link_, &PlayerLink::changed, this, &MainWindow::update_from);
  connect(&link_, &PlayerLink::notice, this, [this](const QString& text) {
    banner_->add_while(text,
                       [this, text] { return !is_remark_on_file(text, link_.player().status()); });
  });
  connect(selector_, &StrategySelector::refused, banner_, &Banner::add_passing);
  connect(screen_, &Screen::failed, banner_, &Banner::add, Qt::QueuedConnection);
}

void MainWindow::connect_filters() {
  connect(&chain_, &ChainModel::changed, this, &MainWindow::send_settings);
  connect(&chain_, &ChainModel::notice, status_bar_, &StatusBar::show_message);
  connect(filter_menu_, &FilterMenu::done, status_bar_, &StatusBar::show_message);
  connect(filter_menu_, &FilterMenu::failed, banner_, &Banner::add_passing);
  connect(region_menu_, &RegionMenu::done, status_bar_, &StatusBar::show_message);
  connect(region_menu_, &RegionMenu::failed, banner_, &Banner::add_passing);
  connect(filters_, &FilterPanel::problem_appeared, banner_, &Banner::add);
  connect(filters_, &FilterPanel::problem_cleared, banner_, &Banner::withdraw);
  connect(selector_, &StrategySelector::choice_changed, filters_, &FilterPanel::repeat_problems);
}

void MainWindow::connect_capability_probe() {
  connect(&capability_probe_, &CapabilityProbe::restarted, selector_,
          &StrategySelector::forget_results);
  connect(&capability_probe_, &CapabilityProbe::restarted, this,
          [this] { link_.post(&Playback::set_probing, true); });
  connect(&capability_probe_, &CapabilityProbe::completed, this,
          [this] { link_.post(&Playback::set_probing, false); });
  connect(&capability_probe_, &CapabilityProbe::strategy_probed, selector_,
          &StrategySelector::apply_probe_result);
  connect(&capability_probe_, &CapabilityProbe::completed, this,
          [this] { devices_->list_devices(capability_probe_.diagnosis().system); });
  connect(devices_, &DeviceMenu::choice_changed, this, [this] {
    banner_->clear();
    link_.post(&Playback::choose_devices, devices_->choice());
    send_settings();
  });
  connect(actions_.diagnostics, &QAction::triggered, this,
          [this] { show_diagnostics(this, capability_probe_); });
}

void MainWindow::connect_window() {
  connect(actions_.race, &QAction::triggered, this, &MainWindow::open_race);
  connect(actions_.export_video, &QAction::triggered, this, &MainWindow::open_export);
  connect(file_menu_, &FileMenu::failed, banner_, &Banner::add);
  connect(file_menu_, &FileMenu::refused, banner_, &Banner::add_passing);
  connect(&SettingsErrors::instance(), &SettingsErrors::occurred, banner_, &Banner::add);
  connect(file_menu_, &FileMenu::done, status_bar_, &StatusBar::show_message);
  connect(actions_.quit, &QAction::triggered, this, &QWidget::close);

  connect(actions_.keys, &QAction::triggered, this, [this] { show_keys(this, actions_); });
  connect(actions_.about, &QAction::triggered, this, [this] { show_about(this); });

  for (QMenu* menu : std::initializer_list<QMenu*>{playback_menu_, view_menu_}) {
    connect(menu, &QMenu::triggered, &store_, &PreferenceStore::schedule);
  }
  connect(actions_.scale, &QAction::triggered, &store_, &PreferenceStore::schedule);
  connect(&docks_, &Docks::changed, &store_, &PreferenceStore::schedule);
}

void MainWindow::update_from(const PlaybackStatus& status) {
  is_still_ = is_still_image(status).value_or(is_still_);
  timeline_->show_parts(!is_still_, comparer_.is_comparing());
  follow_pair(status);
  status_bar_->update_from(status);
  const std::optional<Input> awaited = playlist_.awaited();
  connection_->update_from(
      status, awaited,
      awaited ? playlist_.is_producer(*awaited)
              : status.source.info && playlist_.is_producer(status.source.info->input));
  for (QAction* action : {actions_.save_frame, actions_.copy_frame, actions_.export_video}) {
    action->setEnabled(status.frame.has_value());
  }
  actions_.export_video->setText(status.source.live ? "R&ecord…" : "&Export…");
  actions_.race->setEnabled(status.frame && !status.has_stuck_kernel);
  // The probe would delay the first frame, so it waits, unless no frame is on its way.
  if (!status.is_opening || (status.opening_live && !status.opening_live->problem.empty())) {
    capability_probe_.start(status.devices);
  }
  for (const ProbeResult& failure : status.failures) {
    selector_->apply_probe_result(failure);
  }
  for (const KernelReport& kernel : status.kernels) {
    if (kernel.state == KernelReport::State::timed_out) {
      chain_.switch_off(kernel.source, to_qt(kernel.message));
    }
  }
  if (status.frame) {
    selector_->show_in_use(*status.frame->strategy);
    view_menu_->enable_yuv_channels(!status.frame->source.pixel.is_rgb());
    warn_about_profile(status.frame->source.colour.icc_profile);
  }

  if (status.source.info != source_) {
    follow_new_source(*status.source.info);
    source_ = status.source.info;
  }
  video_menu_->update_from(status);
}

void MainWindow::follow_new_source(const MediaInfo& info) {
  files_in_use_.video = info.input;
  video_menu_->show_source(info);
  if (recorder_ != nullptr && !recorder_->is_running()) {  // it would offer the earlier source
    recorder_->close();
  }
}

void MainWindow::warn_about_profile(const IccProfile& profile) {
  if (profile != profile_) {
    profile_ = profile;
    if (const std::string problem = problem_with(profile); !problem.empty()) {
      banner_->add(to_qt(problem));
    }
  }
}

Inspection MainWindow::inspection() const {
  const AnalysisSet shown =
      docks_.is_in_view(actions_.inspector) ? inspector_->analyses() : AnalysisSet();
  const Comparison comparison = screen_->view_settings().comparison;
  const std::optional<FrameMetadata>& frame = screen_->shown();
  AnalysisSet analyses = shown;
  if (comparison == Comparison::difference && !comparer_.is_comparing()) {
    analyses.set(Analysis::histogram);
  }
  // The histogram and the waveforms of a deep picture span the display range, so that their 256
  // levels go to the values that are on screen.
  const bool is_deep = frame && frame->result.pixel != rgba8;
  return {.keeps_original = comparison != Comparison::off,
          .analyses = analyses,
          .analysed_range = is_deep && !shown.empty() ? screen_->display().range : std::nullopt};
}

/// The settings for a race or an export, which leave out what only serves looking at the picture.
Settings MainWindow::job_settings() const {
  return {.strategy = selector_->chosen(),
          .filters = chain_.chain(),
          .overlap = actions_.overlap->isChecked(),
          .colour = video_menu_->colour(),
          .deinterlace = video_menu_->deinterlace(),
          .allows_regions_outside = true};
}

Settings MainWindow::settings() const {
  Settings all = job_settings();
  all.filters = chain_.running_chain();
  all.colour.isolated = view_menu_->isolated();
  all.inspection = inspection();
  all.filtered_sides = view_menu_->filtered_sides();
  return all;
}

void MainWindow::send_settings() {
  kernel_guard_.update_from(chain_.steps());
  link_.post(&Playback::configure, settings());
  sent_inspection_ = inspection();
  store_.schedule();
}

void MainWindow::send_changed_inspection() {
  if (inspection() != sent_inspection_) {
    send_settings();
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  // A box applies its text when it loses the focus, which must not wait until the window is taken
  // apart.
  if (QWidget* popup = QApplication::activePopupWidget()) {
    popup->close();
  }
  screen_->setFocus();
  store_.save_now();
  kernel_guard_.update_from({});  // now, since a forced exit runs no destructors
  QMainWindow::closeEvent(event);
}

}  // namespace blitlens::ui
