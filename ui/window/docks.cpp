#include "ui/window/docks.hpp"

#include <algorithm>

#include <QCloseEvent>
#include <QDockWidget>
#include <QMainWindow>
#include <QScrollArea>

namespace blitlens::ui {
namespace {

/// A dock whose close button does what its action does.
class Dock final : public QDockWidget {
 public:
  Dock(const QString& title, QAction* toggle) : QDockWidget(title), toggle_(toggle) {
    setObjectName(title);
    setFeatures(DockWidgetMovable | DockWidgetClosable);
  }

 protected:
  void closeEvent(QCloseEvent* event) override {
    event->ignore();
    toggle_->trigger();
  }

 private:
  QAction* toggle_;
};

}  // namespace

Docks::Docks(QMainWindow& window) : window_(&window) {
  // No animation, since each of its steps would resize the picture.
  window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::ForceTabbedDocks);
}

Docks::~Docks() {
  blockSignals(true);
  for (const auto& [toggle, dock] : docks_) {
    delete dock;
  }
}

QDockWidget& Docks::add(const QString& title, QWidget* panel, QAction* toggle,
                        Qt::DockWidgetArea side) {
  auto* dock = new Dock(title, toggle);
  dock->setWidget(panel);
  window_->addDockWidget(side, dock);
  dock->hide();
  docks_.push_back({toggle, dock});
  // The key of a panel that is open but out of sight brings it to the front.
  connect(toggle, &QAction::triggered, this,
          [this, toggle] { set_open(toggle, !is_in_view(toggle)); });
  connect(dock, &QDockWidget::visibilityChanged, this, &Docks::changed);
  connect(
      dock, &QDockWidget::visibilityChanged, this, [this, dock] { limit_width(dock); },
      Qt::QueuedConnection);
  return *dock;
}

void Docks::restore(const QByteArray& layout) {
  window_->restoreState(layout);
  for (const auto& [toggle, dock] : docks_) {
    dock->setVisible(toggle->isChecked());
  }
  for (const auto& [toggle, dock] : docks_) {
    tab_with_neighbours(dock);
  }
}

void Docks::narrow() {
  for (const auto& [toggle, dock] : docks_) {
    too_wide_.insert(dock);
  }
}

void Docks::set_open(QAction* toggle, bool is_open) {
  QDockWidget* dock = dock_of(toggle);
  toggle->setChecked(is_open);
  dock->setVisible(is_open);
  if (is_open) {
    tab_with_neighbours(dock);
    dock->raise();
  }
  emit changed();
}

bool Docks::is_in_view(QAction* toggle) const {
  const QDockWidget* dock = dock_of(toggle);
  return !dock->isHidden() && dock->geometry().right() >= 0;  // Qt moves other tabs off the window
}

void Docks::set_all_hidden(bool is_hidden) {
  if (is_hidden) {
    in_front_.clear();
    for (const auto& [toggle, dock] : docks_) {
      if (is_in_view(toggle)) {
        in_front_.append(dock);
      }
    }
  }
  for (const auto& [toggle, dock] : docks_) {
    dock->setVisible(!is_hidden && toggle->isChecked());
  }
  for (const auto& [toggle, dock] : docks_) {
    tab_with_neighbours(dock);
  }
  for (QDockWidget* dock : in_front_) {
    dock->raise();
  }
}

QDockWidget* Docks::dock_of(QAction* toggle) const {
  return std::ranges::find(docks_, toggle, &Entry::toggle)->dock;
}

void Docks::tab_with_neighbours(QDockWidget* dock) {
  for (const auto& [toggle, other] : docks_) {
    if (other != dock && !other->isHidden() && !dock->isHidden() &&
        window_->dockWidgetArea(other) == window_->dockWidgetArea(dock) &&
        !window_->tabifiedDockWidgets(other).contains(dock)) {
      window_->tabifyDockWidget(other, dock);
    }
  }
}

void Docks::limit_width(QDockWidget* dock) {
  if (!dock->isVisible() || !too_wide_.contains(dock)) {
    return;
  }
  too_wide_.remove(dock);
  if (const int most = window_->width() / 4; dock->width() > most) {
    window_->resizeDocks({dock}, {most}, Qt::Horizontal);
  }
}

QWidget* with_scroll_bars(QWidget* panel) {
  auto* scroller = new QScrollArea;
  scroller->setWidget(panel);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setMinimumWidth(panel->minimumSizeHint().width() + 16);
  return scroller;
}

}  // namespace blitlens::ui
