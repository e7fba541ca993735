#include "ui/main_window.hpp"

#include <limits>
#include <utility>

#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/banner.hpp"
#include "ui/demo_clip.hpp"
#include "ui/device_menu.hpp"
#include "ui/filter_panel.hpp"
#include "ui/help.hpp"
#include "ui/race_dialog.hpp"
#include "ui/recent_files.hpp"
#include "ui/screen.hpp"
#include "ui/status_bar.hpp"
#include "ui/strategy_selector.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"
#include "ui/timeline.hpp"

namespace blitlens::ui {
namespace {

/// Empty unless a local file is being dragged.
QString dragged_file(const QDropEvent& event) {
  return event.mimeData()->urls().value(0).toLocalFile();
}

}  // namespace

MainWindow::MainWindow(const Settings& settings, DecoderChoice decoder, const DeviceChoice& devices)
    : actions_(*this),
      screen_(new Screen(link_, survey_)),
      banner_(new Banner),
      timeline_(new Timeline(actions_.transport())),
      selector_(new StrategySelector(settings.strategy, *this)),
      filters_(new FilterPanel(settings.filters)),
      dock_(new QDockWidget("Filters")),
      toolbar_(new QToolBar("Toolbar")),
      status_bar_(new StatusBar),
      recent_(new RecentFiles(this)),
      devices_(new DeviceMenu(devices, this)) {
  actions_.overlay->setChecked(true);
  actions_.filters->setChecked(true);
  actions_.software_decoding->setChecked(decoder == DecoderChoice::software);
  actions_.details->setChecked(true);
  actions_.overlap->setChecked(settings.overlap);
  lay_out();
  build_menus();
  connect_playback();
  connect_survey();
  connect_window();

  link_.post(&Playback::choose_devices, devices);
  send_settings();
  link_.post(&Playback::choose_decoder, decoder);
}

void MainWindow::open(const OpenRequest& request) {
  link_.post(&Playback::open, request);
}

void MainWindow::lay_out() {
  auto* centre = new QWidget;
  auto* column = new QVBoxLayout(centre);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(banner_);
  column->addWidget(screen_, 1);
  column->addWidget(timeline_);
  setCentralWidget(centre);

  auto* scroller = new QScrollArea;
  scroller->setWidget(filters_);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setMinimumWidth(filters_->minimumSizeHint().width() + 16);
  dock_->setWidget(scroller);
  dock_->setFeatures(QDockWidget::DockWidgetMovable);
  addDockWidget(Qt::RightDockWidgetArea, dock_);

  auto* spring = new QWidget;
  spring->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  toolbar_->setMovable(false);
  toolbar_->setIconSize({18, 18});
  toolbar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toolbar_->addAction(actions_.open);
  toolbar_->addSeparator();
  toolbar_->addWidget(new QLabel(" Strategy  "));
  toolbar_->addWidget(selector_);
  toolbar_->addAction(actions_.race);
  toolbar_->addWidget(spring);
  toolbar_->addActions({actions_.overlay, actions_.filters, actions_.full_screen});
  addToolBar(toolbar_);

  setStatusBar(status_bar_);
  setContextMenuPolicy(Qt::NoContextMenu);
  setWindowTitle("Blitlens");
  setAcceptDrops(true);
  resize(1280, 720);
  screen_->setFocus();
}

void MainWindow::build_menus() {
  QMenu* file = menuBar()->addMenu("&File");
  file->addAction(actions_.open);
  file->addMenu(recent_);
  file->addAction(actions_.open_demo);
  file->addSeparator();
  file->addAction(actions_.quit);

  QMenu* playback = menuBar()->addMenu("&Playback");
  playback->addActions(
      {actions_.play, actions_.previous, actions_.next, actions_.first, actions_.last});
  playback->addSeparator();
  playback->addAction(actions_.software_decoding);

  QMenu* strategy = menuBar()->addMenu("&Strategy");
  strategy->setToolTipsVisible(true);
  strategy->addActions(selector_->choices());
  strategy->addSeparator();
  strategy->addActions({actions_.overlap, actions_.race});
  menuBar()->addMenu(devices_);

  menuBar()->addMenu("&View")->addActions(
      {actions_.overlay, actions_.details, actions_.filters, actions_.full_screen});
  menuBar()->addMenu("&Help")->addActions({actions_.keys, actions_.diagnostics, actions_.about});
}

void MainWindow::connect_playback() {
  const auto on = [this](QAction* action, auto method, auto... arguments) {
    connect(action, &QAction::triggered, this, [=, this] { link_.post(method, arguments...); });
  };
  on(actions_.play, &Playback::toggle_playing);
  on(actions_.previous, &Playback::step, -1);
  on(actions_.next, &Playback::step, 1);
  on(actions_.first, &Playback::seek, 0);
  // Paused, or the last frame would be gone again at once.
  on(actions_.last, &Playback::set_playing, false);
  on(actions_.last, &Playback::seek, std::numeric_limits<FrameNumber>::max());

  connect(timeline_, &Timeline::seek_wanted, this,
          [this](FrameNumber number) { link_.post(&Playback::seek, number); });
  connect(timeline_, &Timeline::playing_wanted, this,
          [this](bool playing) { link_.post(&Playback::set_playing, playing); });
  connect(actions_.software_decoding, &QAction::toggled, this, [this](bool software) {
    link_.post(&Playback::choose_decoder,
               software ? DecoderChoice::software : DecoderChoice::automatic);
  });
  connect(actions_.overlap, &QAction::toggled, this, &MainWindow::send_settings);
  connect(filters_, &FilterPanel::chain_changed, this, &MainWindow::send_settings);
  connect(selector_, &StrategySelector::choice_changed, banner_, &Banner::clear);
  connect(selector_, &StrategySelector::choice_changed, this, &MainWindow::send_settings);

  connect(&link_, &PlayerLink::changed, this, &MainWindow::follow);
  connect(&link_, &PlayerLink::notice, banner_, &Banner::add);
  connect(selector_, &StrategySelector::refused, banner_, &Banner::add);
  connect(screen_, &Screen::failed, banner_, &Banner::add, Qt::QueuedConnection);
}

void MainWindow::connect_survey() {
  connect(&survey_, &Survey::restarted, selector_, &StrategySelector::forget_verdicts);
  connect(&survey_, &Survey::judged, selector_, &StrategySelector::heed);
  connect(&survey_, &Survey::completed, this,
          [this] { devices_->list_devices(survey_.diagnosis().system); });
  connect(devices_, &DeviceMenu::choice_changed, this, [this] {
    banner_->clear();
    link_.post(&Playback::choose_devices, devices_->choice());
    send_settings();
  });
  connect(actions_.diagnostics, &QAction::triggered, this,
          [this] { show_diagnostics(this, survey_); });
}

void MainWindow::connect_window() {
  connect(actions_.race, &QAction::triggered, this, &MainWindow::open_race);
  connect(actions_.open, &QAction::triggered, this, &MainWindow::ask_for_file);
  connect(recent_, &RecentFiles::chosen, this, &MainWindow::open_chosen);
  connect(actions_.open_demo, &QAction::triggered, this,
          [this] { open_chosen(path_to_qt(demo_clip())); });
  connect(actions_.quit, &QAction::triggered, this, &QWidget::close);

  connect(actions_.overlay, &QAction::toggled, screen_, &Screen::show_overlay);
  connect(actions_.details, &QAction::toggled, screen_, &Screen::show_details);
  connect(actions_.filters, &QAction::toggled, dock_, &QWidget::setVisible);
  connect(actions_.full_screen, &QAction::triggered, this,
          [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
  connect(screen_, &Screen::double_clicked, actions_.full_screen, &QAction::trigger);
  connect(actions_.dismiss, &QAction::triggered, this,
          [this] { isFullScreen() ? actions_.full_screen->trigger() : banner_->clear(); });

  connect(actions_.keys, &QAction::triggered, this, [this] { show_keys(this, actions()); });
  connect(actions_.about, &QAction::triggered, this, [this] { show_about(this); });
}

void MainWindow::follow(const PlaybackStatus& status) {
  timeline_->follow(status);
  status_bar_->follow(status);
  for (QAction* action : actions_.transport() + QList{actions_.race}) {
    action->setEnabled(status.frame.has_value());
  }
  if (std::exchange(shows_pause_icon_, status.is_playing) != status.is_playing) {
    actions_.play->setIcon(theme::icon(status.is_playing ? "pause" : "play"));
    actions_.play->setText(status.is_playing ? "&Pause" : "&Play");
  }
  if (!status.is_opening) {  // it competes with playback, so it waits for the first picture
    survey_.start(status.devices);
  }
  for (const Verdict& failure : status.failures) {
    selector_->heed(failure);
  }
  if (status.frame) {
    selector_->show_in_use(*status.frame->strategy);
  }

  if (std::exchange(titled_, status.source.info) != status.source.info) {
    setWindowTitle(title_of(titled_->path).replace("[*]", "[*][*]") +
                   " — Blitlens");  // [*] is Qt's markup
    if (!is_demo_clip(titled_->path)) {
      RecentFiles::remember(path_to_qt(titled_->path));
    }
  }
}

Settings MainWindow::settings() const {
  return {selector_->chosen(), filters_->chain(), actions_.overlap->isChecked()};
}

void MainWindow::send_settings() {
  link_.post(&Playback::configure, settings());
}

void MainWindow::open_race() {
  const PlaybackStatus status = link_.player().status();
  if (!status.source.info) {
    return;
  }
  // Playback would compete with it, so that rests until the dialog is closed.
  link_.post(&Playback::set_playing, false);
  auto* dialog = new RaceDialog(
      {.file = status.source.info->path,
       .filters = filters_->chain(),
       .overlap = status.overlap,
       .decoder =
           status.decoder == DecoderChoice::software ? status.decoder : DecoderChoice::automatic,
       .devices = status.devices},
      survey_, this);
  connect(dialog, &RaceDialog::strategy_wanted, selector_, &StrategySelector::choose);
  connect(dialog, &QDialog::finished, this,
          [this, playing = status.is_playing] { link_.post(&Playback::set_playing, playing); });
  dialog->open();
}

void MainWindow::open_chosen(const QString& path) {
  banner_->clear();
  open({path_from_qt(path)});
}

void MainWindow::ask_for_file() {
  auto* dialog =
      new QFileDialog(this, "Open Video", QFileInfo(RecentFiles::paths().value(0)).path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, &MainWindow::open_chosen);
  dialog->open();
}

void MainWindow::show_chrome(bool shown) {
  for (QWidget* part :
       std::initializer_list<QWidget*>{menuBar(), toolbar_, timeline_, status_bar_}) {
    part->setVisible(shown);
  }
  dock_->setVisible(shown && actions_.filters->isChecked());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dragged_file(*event).isEmpty()) {
    event->setDropAction(Qt::CopyAction);  // never a move, after which the source deletes it
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  open_chosen(dragged_file(*event));
}

void MainWindow::changeEvent(QEvent* event) {
  if (event->type() == QEvent::WindowStateChange) {
    actions_.full_screen->setChecked(isFullScreen());
    show_chrome(!isFullScreen());
  }
  QMainWindow::changeEvent(event);
}

}  // namespace blitlens::ui
