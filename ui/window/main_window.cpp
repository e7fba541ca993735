#include "ui/window/main_window.hpp"

#include <limits>
#include <utility>

#include <QDockWidget>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScrollArea>
#include <QVBoxLayout>

#include "core/filters/icc_profile.hpp"
#include "ui/controls/banner.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/filters/filter_menu.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/inspector/inspector.hpp"
#include "ui/menus/device_menu.hpp"
#include "ui/menus/display_menu.hpp"
#include "ui/menus/file_menu.hpp"
#include "ui/menus/playback_menu.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/menus/video_menu.hpp"
#include "ui/menus/view_menu.hpp"
#include "ui/race/race_dialog.hpp"
#include "ui/screen/screen.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/settings/settings_file.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/window/help.hpp"
#include "ui/window/status_bar.hpp"

namespace blitlens::ui {
namespace {

/// The path of the local file being dragged, or an empty string if the drag holds none.
QString dragged_file(const QDropEvent& event) {
  return event.mimeData()->urls().value(0).toLocalFile();
}

QScrollArea* make_scroller(QWidget* panel) {
  auto* scroller = new QScrollArea;
  scroller->setWidget(panel);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setMinimumWidth(panel->minimumSizeHint().width() + 16);
  return scroller;
}

QDockWidget* make_dock(const QString& title, QWidget* panel) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(title);
  dock->setWidget(panel);
  dock->setFeatures(QDockWidget::DockWidgetMovable);
  return dock;
}

/// The decoder for a race or an export, which opens the file separately from the player.
DecoderChoice background_decoder(const PlaybackStatus& status) {
  const bool is_software = status.decoder == DecoderChoice::software || status.has_stuck_kernel;
  return is_software ? DecoderChoice::software : DecoderChoice::automatic;
}

}  // namespace

MainWindow::MainWindow(const Preferences& initial)
    : actions_(*this),
      stored_(initial),
      chain_(initial.chain),
      files_in_use_{&chain_, initial.preset},
      screen_(new Screen(link_, capability_probe_)),
      file_menu_(new FileMenu(actions_, *screen_, files_in_use_, this)),
      playback_menu_(new PlaybackMenu(actions_, link_, initial.cache_bytes, this)),
      video_menu_(new VideoMenu(actions_, initial.colour, initial.deinterlace, this)),
      filter_menu_(new FilterMenu(actions_, chain_, files_in_use_, this)),
      devices_(new DeviceMenu(initial.devices, this)),
      banner_(new Banner),
      timeline_(new Timeline(actions_.transport(), playback_menu_->speeds())),
      selector_(new StrategySelector(initial.strategy, *this)),
      filters_(new FilterPanel(chain_, *filter_menu_, link_)),
      inspector_(new Inspector(link_, initial.shows_histogram)),
      toolbar_(new QToolBar("Toolbar")),
      status_bar_(new StatusBar) {
  actions_.overlay->setChecked(initial.shows_overlay);
  actions_.full_overlay->setChecked(initial.shows_details);
  actions_.filters->setChecked(initial.shows_filters);
  actions_.inspector->setChecked(initial.shows_inspector);
  actions_.software_decoding->setChecked(initial.decoder == DecoderChoice::software);
  actions_.overlap->setChecked(initial.overlap);
  screen_->set_overlay_visible(initial.shows_overlay);
  screen_->show_details(initial.shows_details);
  screen_->set_view_settings(initial.view_settings);
  screen_->set_range_fit(initial.range_fit);
  screen_->set_scale_visible(initial.shows_scale);

  lay_out();
  restoreGeometry(initial.geometry);
  restoreState(initial.layout);
  show_chrome();
  build_menus();
  connect_playback();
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

MainWindow::~MainWindow() {
  // Delete the docks first. Hiding them calls the player and the chain, which are destroyed before
  // child widgets are.
  delete inspector_dock_;
  delete filters_dock_;
}

void MainWindow::open(const OpenRequest& request) {
  file_menu_->open(request);
}

void MainWindow::lay_out() {
  auto* centre = new QWidget;
  auto* column = new QVBoxLayout(centre);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(banner_);
  column->addWidget(screen_, 1);
  setCentralWidget(centre);

  filters_dock_ = make_dock("Filters", filters_);
  inspector_dock_ = make_dock("Inspector", make_scroller(inspector_));
  addDockWidget(Qt::RightDockWidgetArea, filters_dock_);
  addDockWidget(Qt::LeftDockWidgetArea, inspector_dock_);

  auto* spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  toolbar_->setObjectName("toolbar");
  toolbar_->setMovable(false);
  toolbar_->setIconSize({18, 18});
  toolbar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toolbar_->addAction(actions_.open);
  toolbar_->addSeparator();
  toolbar_->addWidget(new QLabel(" Strategy  "));
  toolbar_->addWidget(selector_);
  toolbar_->addAction(actions_.race);
  toolbar_->addSeparator();
  toolbar_->addAction(actions_.display_panel);
  toolbar_->addWidget(spacer);
  toolbar_->addActions(
      {actions_.inspector, actions_.overlay, actions_.filters, actions_.full_screen});
  addToolBar(toolbar_);
  addToolBar(Qt::BottomToolBarArea, timeline_);

  setStatusBar(status_bar_);
  setContextMenuPolicy(Qt::NoContextMenu);
  setWindowTitle("Blitlens");
  setAcceptDrops(true);
  resize(1280, 720);
  screen_->setFocus();
}

void MainWindow::build_menus() {
  view_menu_ = new ViewMenu(actions_, *screen_, this);
  for (QMenu* menu :
       std::initializer_list<QMenu*>{file_menu_, playback_menu_, video_menu_, view_menu_,
                                     new DisplayMenu(actions_, *screen_, this), filter_menu_}) {
    menuBar()->addMenu(menu);
  }

  QMenu* strategy = menuBar()->addMenu("&Strategy");
  strategy->setToolTipsVisible(true);
  strategy->addActions(selector_->choices());
  strategy->addSeparator();
  strategy->addActions({actions_.overlap, actions_.race});
  menuBar()->addMenu(devices_);

  menuBar()->addMenu("&Help")->addActions({actions_.keys, actions_.diagnostics, actions_.about});
}

void MainWindow::connect_playback() {
  connect(file_menu_, &FileMenu::open_requested, this, [this](const OpenRequest& request) {
    if (has_opened_) {  // the first file must not clear the start-up warnings
      banner_->clear();
    }
    has_opened_ = true;
    link_.post(&Playback::open, request);
  });
  connect(video_menu_, &VideoMenu::stream_requested, this, &MainWindow::open_stream);
  connect(actions_.go_to, &QAction::triggered, timeline_, &Timeline::ask_for_frame);
  connect(screen_, &Screen::pixel_hovered, inspector_,
          [this](QPoint pixel) { inspector_->probe({pixel.x(), pixel.y()}); });
  connect(timeline_, &Timeline::seek_requested, this,
          [this](FrameNumber number) { link_.post(&Playback::seek, number); });
  connect(timeline_, &Timeline::playing_requested, this,
          [this](bool playing) { link_.post(&Playback::set_playing, playing); });
  connect(actions_.software_decoding, &QAction::toggled, this, [this](bool software) {
    link_.post(&Playback::choose_decoder,
               software ? DecoderChoice::software : DecoderChoice::automatic);
  });
  connect(actions_.overlap, &QAction::toggled, this, &MainWindow::send_settings);
  connect(video_menu_, &VideoMenu::settings_changed, this, &MainWindow::send_settings);
  connect(view_menu_, &ViewMenu::changed, this, &MainWindow::send_settings);
  connect(inspector_, &Inspector::histogram_toggled, this, &MainWindow::send_settings);
  connect(screen_, &Screen::view_changed, this, [this] {
    if (histogram_range() != sent_histogram_range_) {
      send_settings();
    }
  });
  connect(selector_, &StrategySelector::choice_changed, banner_, &Banner::clear);
  connect(selector_, &StrategySelector::choice_changed, this, &MainWindow::send_settings);

  connect(&link_, &PlayerLink::changed, this, &MainWindow::update_from);
  connect(&link_, &PlayerLink::notice, banner_, &Banner::add);
  connect(selector_, &StrategySelector::refused, banner_, &Banner::add);
  connect(screen_, &Screen::failed, banner_, &Banner::add, Qt::QueuedConnection);
}

void MainWindow::connect_filters() {
  connect(&chain_, &ChainModel::changed, this, &MainWindow::send_settings);
  connect(&chain_, &ChainModel::notice, this, &MainWindow::show_message);
  connect(filter_menu_, &FilterMenu::done, this, &MainWindow::show_message);
  connect(filter_menu_, &FilterMenu::failed, banner_, &Banner::add);
  connect(filters_dock_, &QDockWidget::visibilityChanged, filters_, &FilterPanel::set_in_view);
  connect(filters_, &FilterPanel::problem_appeared, banner_, &Banner::add);
  connect(filters_, &FilterPanel::problem_cleared, banner_, &Banner::withdraw);
  connect(selector_, &StrategySelector::choice_changed, filters_, &FilterPanel::repeat_problems);
}

void MainWindow::connect_capability_probe() {
  connect(&capability_probe_, &CapabilityProbe::restarted, selector_,
          &StrategySelector::forget_results);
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
  connect(&SettingsErrors::instance(), &SettingsErrors::occurred, banner_, &Banner::add);
  connect(file_menu_, &FileMenu::done, this, &MainWindow::show_message);
  connect(actions_.quit, &QAction::triggered, this, &QWidget::close);

  connect(actions_.overlay, &QAction::toggled, screen_, &Screen::set_overlay_visible);
  connect(actions_.full_overlay, &QAction::toggled, screen_, &Screen::show_details);
  connect(actions_.filters, &QAction::toggled, filters_dock_, &QWidget::setVisible);
  connect(actions_.inspector, &QAction::toggled, inspector_dock_, &QWidget::setVisible);
  connect(actions_.inspector, &QAction::toggled, this, &MainWindow::send_settings);
  connect(actions_.full_screen, &QAction::triggered, this,
          [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
  connect(screen_, &Screen::double_clicked, actions_.full_screen, &QAction::trigger);
  connect(actions_.dismiss, &QAction::triggered, this, [this] {
    screen_->setFocus();
    if (isFullScreen()) {
      actions_.full_screen->trigger();
    } else {
      banner_->clear();
    }
  });

  connect(actions_.keys, &QAction::triggered, this, [this] { show_keys(this, actions()); });
  connect(actions_.about, &QAction::triggered, this, [this] { show_about(this); });

  store_timer_.setSingleShot(true);
  store_timer_.setInterval(std::chrono::milliseconds(500));  // save once per slider drag
  connect(&store_timer_, &QTimer::timeout, this, &MainWindow::store_preferences);
  for (QMenu* menu : std::initializer_list<QMenu*>{playback_menu_, view_menu_}) {
    connect(menu, &QMenu::triggered, &store_timer_, qOverload<>(&QTimer::start));
  }
  connect(actions_.scale, &QAction::triggered, &store_timer_, qOverload<>(&QTimer::start));
}

void MainWindow::update_from(const PlaybackStatus& status) {
  timeline_->update_from(status);
  status_bar_->update_from(status);
  for (QAction* action : {actions_.save_frame, actions_.copy_frame, actions_.export_video}) {
    action->setEnabled(status.frame.has_value());
  }
  actions_.race->setEnabled(status.frame && !status.has_stuck_kernel);
  if (!status.is_opening) {  // the probe would delay the first frame, so it waits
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
  // Escape [*], which is Qt's placeholder for the window-modified mark.
  setWindowTitle(title_of(info.input.path).replace("[*]", "[*][*]") + " — Blitlens");
  file_menu_->remember(info.input);
  video_menu_->show_source(info);
  if (source_ && source_->input != info.input) {
    screen_->zoom_to_fit();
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

bool MainWindow::shows_histogram() const {
  return !inspector_dock_->isHidden() && inspector_->shows_histogram();
}

/// The histogram of a deep picture spans the display range, so that its 256 bins go to the values
/// that are on screen.
std::optional<ValueRange> MainWindow::histogram_range() const {
  const std::optional<FrameMetadata>& frame = screen_->shown();
  const bool is_deep = frame && frame->result.pixel != rgba8;
  return is_deep && shows_histogram() ? screen_->display().range : std::nullopt;
}

Settings MainWindow::settings() const {
  ColourOverride colour = video_menu_->colour();
  colour.isolated = view_menu_->isolated();
  const Comparison comparison = screen_->view_settings().comparison;
  return {selector_->chosen(),
          chain_.chain(),
          actions_.overlap->isChecked(),
          colour,
          {.keeps_original = comparison != Comparison::off,
           .computes_histogram = shows_histogram() || comparison == Comparison::difference,
           .histogram_range = histogram_range()},
          std::nullopt,
          video_menu_->deinterlace()};
}

void MainWindow::send_settings() {
  kernel_guard_.update_from(chain_.steps());
  link_.post(&Playback::configure, settings());
  sent_histogram_range_ = histogram_range();
  store_timer_.start();
}

void MainWindow::store_preferences() {
  Preferences now = stored_;
  now.strategy = selector_->asked_for();
  now.chain = chain_.steps();
  now.overlap = actions_.overlap->isChecked();
  now.decoder =
      actions_.software_decoding->isChecked() ? DecoderChoice::software : DecoderChoice::automatic;
  now.cache_bytes = playback_menu_->cache_bytes();
  now.view_settings = screen_->view_settings();
  now.shows_overlay = actions_.overlay->isChecked();
  now.shows_scale = screen_->is_scale_visible();
  now.shows_details = actions_.full_overlay->isChecked();
  now.shows_filters = actions_.filters->isChecked();
  now.shows_inspector = actions_.inspector->isChecked();
  now.shows_histogram = inspector_->shows_histogram();
  if (!isFullScreen()) {  // the next run should not start in full screen
    now.geometry = saveGeometry();
    now.layout = saveState();
  }
  const bool is_stored = store_changes(stored_, now);
  if (is_stored) {  // after a failure, the next save retries these values
    stored_ = now;
  }
}

void MainWindow::show_message(const QString& message) {
  status_bar_->showMessage(message, 4000);
}

void MainWindow::open_stream(int index) {
  Input input = source_->input;
  input.stream = index;
  open({.input = input, .paused = !link_.player().status().is_playing});
}

void MainWindow::open_race() {
  const PlaybackStatus status = link_.player().status();
  if (!status.source.info) {
    return;
  }
  auto* dialog = new RaceDialog({.file = status.source.info->input,
                                 .filters = chain_.chain(),
                                 .overlap = status.overlap,
                                 .decoder = background_decoder(status),
                                 .devices = status.devices},
                                files_in_use_.all(), capability_probe_, this);
  connect(dialog, &RaceDialog::strategy_requested, selector_, &StrategySelector::choose);
  open_with_playback_paused(dialog);
}

void MainWindow::open_export() {
  const PlaybackStatus status = link_.player().status();
  if (!status.source.info || !status.frame) {
    return;
  }
  const PictureFormat& format = status.frame->source;
  ExportSetup setup;
  setup.input = status.source.info->input;
  setup.backend = status.has_stuck_kernel ? &cpu_backend : backend_of(selector_->chosen());
  setup.filters = chain_.chain();
  setup.colour = video_menu_->colour();
  setup.deinterlace = video_menu_->deinterlace();
  setup.insists_on_colour = false;
  setup.decoder = background_decoder(status);
  setup.devices = status.devices;
  setup.other_inputs = files_in_use_.all();
  ExportSource source{setup, status.frame->presentation.orientation.upright(format.size)};
  source.display = screen_->display();
  if (status.source.index) {
    source.count = status.source.index->count();
  }
  if (status.loop) {
    source.setup.from = status.loop->first;
  }
  if (status.loop && status.loop->last < std::numeric_limits<int>::max()) {
    source.setup.to = status.loop->last;
  }
  open_with_playback_paused(new ExportDialog(std::move(source), this));
}

/// Opens `dialog` and pauses playback until it closes, since playback would compete with its work.
void MainWindow::open_with_playback_paused(QDialog* dialog) {
  const bool playing = link_.player().status().is_playing;
  link_.post(&Playback::set_playing, false);
  connect(dialog, &QDialog::finished, this,
          [this, playing] { link_.post(&Playback::set_playing, playing); });
  dialog->open();
}

void MainWindow::show_chrome() {
  const bool shown = !isFullScreen();
  for (QWidget* part :
       std::initializer_list<QWidget*>{menuBar(), toolbar_, timeline_, status_bar_}) {
    part->setVisible(shown);
  }
  filters_dock_->setVisible(shown && actions_.filters->isChecked());
  inspector_dock_->setVisible(shown && actions_.inspector->isChecked());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dragged_file(*event).isEmpty()) {
    event->setDropAction(Qt::CopyAction);  // after a move, the drag's source would delete the file
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  if (const auto path = path_from_qt(dragged_file(*event));
      !filter_menu_->open_if_filter_file(path)) {
    open({path});
  }
}

void MainWindow::changeEvent(QEvent* event) {
  if (event->type() == QEvent::WindowStateChange && view_menu_ != nullptr) {
    actions_.full_screen->setChecked(isFullScreen());
    show_chrome();
    send_settings();
  }
  QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  store_preferences();
  kernel_guard_.update_from({});  // now, since a forced exit runs no destructors
  QMainWindow::closeEvent(event);
}

}  // namespace blitlens::ui
