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
#include "ui/filter_panel.hpp"
#include "ui/help.hpp"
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

MainWindow::MainWindow(const Settings& settings, DecoderChoice decoder)
    : actions_(*this),
      screen_(new Screen(link_)),
      banner_(new Banner),
      timeline_(new Timeline(actions_.transport())),
      selector_(new StrategySelector(settings.strategy)),
      filters_(new FilterPanel(settings.filters)),
      dock_(new QDockWidget("Filters")),
      toolbar_(new QToolBar("Toolbar")),
      status_bar_(new StatusBar),
      recent_(new RecentFiles(this)) {
  actions_.overlay->setChecked(true);
  actions_.filters->setChecked(true);
  actions_.software_decoding->setChecked(decoder == DecoderChoice::software);
  addActions(selector_->choices());
  lay_out();
  build_menus();
  connect_playback();
  connect_window();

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

  menuBar()->addMenu("&View")->addActions(
      {actions_.overlay, actions_.filters, actions_.full_screen});
  menuBar()->addMenu("&Help")->addActions({actions_.keys, actions_.about});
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
  connect(filters_, &FilterPanel::chain_changed, this, &MainWindow::send_settings);
  connect(selector_, &StrategySelector::choice_changed, banner_, &Banner::clear);
  connect(selector_, &StrategySelector::choice_changed, this, &MainWindow::send_settings);

  connect(&link_, &PlayerLink::changed, this, &MainWindow::follow);
  connect(&link_, &PlayerLink::notice, banner_, &Banner::add);
  connect(selector_, &StrategySelector::refused, banner_, &Banner::add);
  connect(screen_, &Screen::failed, banner_, &Banner::add, Qt::QueuedConnection);
}

void MainWindow::connect_window() {
  connect(actions_.open, &QAction::triggered, this, &MainWindow::ask_for_file);
  connect(recent_, &RecentFiles::chosen, this, &MainWindow::open_chosen);
  connect(actions_.open_demo, &QAction::triggered, this,
          [this] { open_chosen(path_to_qt(demo_clip())); });
  connect(actions_.quit, &QAction::triggered, this, &QWidget::close);

  connect(actions_.overlay, &QAction::toggled, screen_, &Screen::show_overlay);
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
  for (QAction* action : actions_.transport()) {
    action->setEnabled(status.frame.has_value());
  }
  if (std::exchange(shows_pause_icon_, status.is_playing) != status.is_playing) {
    actions_.play->setIcon(theme::icon(status.is_playing ? "pause" : "play"));
    actions_.play->setText(status.is_playing ? "&Pause" : "&Play");
  }
  for (const Verdict& failure : status.failures) {
    selector_->heed(failure);
  }
  if (status.frame) {
    selector_->show_in_use(*status.frame->strategy);
  }
  if (!status.is_opening) {
    selector_->survey();
  }

  if (std::exchange(titled_, status.source.info) != status.source.info) {
    const bool is_demo = is_demo_clip(titled_->path);
    const QString name = is_demo ? "Demo clip" : path_to_qt(titled_->path.filename());
    setWindowTitle(QString(name).replace("[*]", "[*][*]") + " — Blitlens");  // [*] is Qt's markup
    if (!is_demo) {
      RecentFiles::remember(path_to_qt(titled_->path));
    }
  }
}

void MainWindow::send_settings() {
  link_.post(&Playback::configure, Settings{selector_->chosen(), filters_->chain()});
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
