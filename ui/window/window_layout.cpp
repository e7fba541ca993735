// The members of MainWindow that arrange its parts, and show or hide them.
#include <QDockWidget>
#include <QMenuBar>
#include <QVBoxLayout>

#include "ui/controls/banner.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/filters/filter_menu.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/filters/region_menu.hpp"
#include "ui/inspector/inspector.hpp"
#include "ui/menus/device_menu.hpp"
#include "ui/menus/display_menu.hpp"
#include "ui/menus/file_menu.hpp"
#include "ui/menus/picture_menu.hpp"
#include "ui/menus/playback_menu.hpp"
#include "ui/menus/strategy_menu.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/menus/video_menu.hpp"
#include "ui/menus/view_menu.hpp"
#include "ui/playlist/playlist_panel.hpp"
#include "ui/remote/annotation_menu.hpp"
#include "ui/screen/screen.hpp"
#include "ui/sound/sound_menu.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/timings/race_times.hpp"
#include "ui/timings/timings_panel.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/status_bar.hpp"
#include "ui/window/toolbar.hpp"

namespace blitlens::ui {

void MainWindow::lay_out() {
  auto* centre = new QWidget;
  auto* column = new QVBoxLayout(centre);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(banner_);
  column->addWidget(screen_, 1);
  setCentralWidget(centre);

  docks_.add("Playlist", new PlaylistPanel(playlist_, actions_), actions_.playlist,
             Qt::LeftDockWidgetArea);
  docks_.add("Inspector", with_scroll_bars(inspector_), actions_.inspector, Qt::LeftDockWidgetArea);
  const QDockWidget& filters =
      docks_.add("Filters", filters_, actions_.filters, Qt::RightDockWidgetArea);
  connect(&filters, &QDockWidget::visibilityChanged, filters_, &FilterPanel::set_in_view);
  docks_.add("Timings", new TimingsPanel(screen_->overlay(), *actions_.race), actions_.timings,
             Qt::RightDockWidgetArea);
  race_times_ = new RaceTimes(screen_->overlay(), link_, chain_, this);

  auto* toolbar = new Toolbar(actions_, *selector_);
  addToolBar(toolbar);
  timeline_->add_control(sound_menu_->control());
  addToolBar(Qt::BottomToolBarArea, timeline_);
  setStatusBar(status_bar_);
  full_screen_.emplace(*this, actions_.full_screen, *toolbar, *timeline_, docks_);

  setContextMenuPolicy(Qt::NoContextMenu);
  setWindowTitle("Blitlens");
  setAcceptDrops(true);
  screen_->setFocus();
}

void MainWindow::build_menus() {
  view_menu_ = new ViewMenu(actions_, *screen_, this);
  view_menu_->insertMenu(actions_.values, new AnnotationMenu(actions_, *screen_, view_menu_));
  for (QMenu* menu : std::initializer_list<QMenu*>{
           file_menu_, playback_menu_, video_menu_, sound_menu_, view_menu_,
           new DisplayMenu(actions_, *screen_, this), filter_menu_, region_menu_,
           new StrategyMenu(actions_, *selector_, this), devices_}) {
    menuBar()->addMenu(menu);
  }
  menuBar()->addMenu("&Help")->addActions({actions_.keys, actions_.diagnostics, actions_.about});

  screen_->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(screen_, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
    auto* menu = new PictureMenu(actions_, region_menu_->context_actions(),
                                 filter_menu_->add_action()->menu()->actions(), this);
    if (is_still_image(link_.player().status()).value_or(false)) {
      menu->removeAction(actions_.play);
    }
    menu->popup(screen_->mapToGlobal(position));
  });
}

void MainWindow::connect_panels() {
  connect(actions_.overlay, &QAction::toggled, screen_, &Screen::set_overlay_visible);
  connect(actions_.full_overlay, &QAction::toggled, screen_, &Screen::show_details);
  // Asking for the full overlay while the overlay is off must show it, whichever kind was on last.
  connect(actions_.full_overlay, &QAction::triggered, this, [this] {
    if (!actions_.overlay->isChecked()) {
      actions_.full_overlay->setChecked(true);
      actions_.overlay->setChecked(true);
    }
  });
  connect(screen_, &Screen::double_clicked, actions_.full_screen, &QAction::trigger);
  connect(actions_.dismiss, &QAction::triggered, this, &MainWindow::dismiss);

  // The Playlist panel comes and goes with a list of files that the user chose.
  connect(&playlist_, &Playlist::list_wanted, this, [this](bool wanted) {
    if (wanted ? shows_playlist_ : has_chosen_files_) {
      actions_.playlist->setChecked(wanted);
      if (!isFullScreen()) {
        docks_.set_open(actions_.playlist, wanted);
      }
    }
    has_chosen_files_ = wanted;
  });
  connect(actions_.playlist, &QAction::triggered, this, [this] {
    if (has_chosen_files_) {
      shows_playlist_ = actions_.playlist->isChecked();
    }
  });

  const auto open_filters = [this] { docks_.set_open(actions_.filters, true); };
  connect(status_bar_, &StatusBar::filters_clicked, this, open_filters);
  connect(&chain_, &ChainModel::appended, this, [this, open_filters] {
    open_filters();
    filters_->cards().back()->setFocus();
  });
  // The Filters panel comes with the first filter, and goes with the last.
  connect(&chain_, &ChainModel::changed, this, [this] {
    if (const bool has_filters = !chain_.steps().empty(); has_filters != had_filters_) {
      had_filters_ = has_filters;
      docks_.set_open(actions_.filters, has_filters);
    }
  });
}

void MainWindow::dismiss() {
  screen_->setFocus();
  if (playlist_.stop_connecting() || region_menu_->dismiss()) {
    return;
  }
  if (isFullScreen()) {
    actions_.full_screen->trigger();
  } else {
    banner_->clear();
  }
}

}  // namespace blitlens::ui
