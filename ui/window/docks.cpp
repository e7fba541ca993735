#include "ui/window/docks.hpp"

#include <algorithm>

#include <QCloseEvent>
#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>
#include <QScrollArea>
#include <QTimer>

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
  window.installEventFilter(this);
}

Docks::~Docks() {
  blockSignals(true);
  for (const Entry& entry : docks_) {
    delete entry.dock;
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
  return *dock;
}

void Docks::restore(const QByteArray& layout) {
  window_->restoreState(layout);
  for (const Entry& entry : docks_) {
    entry.dock->setVisible(entry.toggle->isChecked());
  }
  // Qt knows the tabs and the widths only once the window is shown.
  QTimer::singleShot(0, this, [this] {
    for (const Entry& entry : docks_) {
      tab_with_neighbours(entry.dock);
    }
    leave_room_for_picture();
  });
}

void Docks::set_open(QAction* toggle, bool is_open) {
  Entry& entry = *std::ranges::find(docks_, toggle, &Entry::toggle);
  QDockWidget* neighbour = neighbour_of(entry.dock);
  if (is_open && entry.dock->isHidden()) {
    entry.width_before = neighbour != nullptr ? neighbour->width() : 0;
  }
  toggle->setChecked(is_open);
  entry.dock->setVisible(is_open);
  if (is_open) {
    tab_with_neighbours(entry.dock);
    entry.dock->raise();
    QTimer::singleShot(0, this, &Docks::leave_room_for_picture);  // once Qt has laid it out
  } else if (neighbour != nullptr && entry.width_before > 0) {
    window_->resizeDocks({neighbour}, {entry.width_before}, Qt::Horizontal);
  }
  emit changed();
}

bool Docks::is_in_view(QAction* toggle) const {
  const QDockWidget* dock = std::ranges::find(docks_, toggle, &Entry::toggle)->dock;
  return !dock->isHidden() && dock->geometry().right() >= 0;  // Qt moves other tabs off the window
}

void Docks::set_all_hidden(bool is_hidden) {
  if (is_hidden) {
    in_front_.clear();
    for (const Entry& entry : docks_) {
      if (is_in_view(entry.toggle)) {
        in_front_.append(entry.dock);
      }
    }
  }
  for (const Entry& entry : docks_) {
    entry.dock->setVisible(!is_hidden && entry.toggle->isChecked());
    tab_with_neighbours(entry.dock);
  }
  for (QDockWidget* dock : in_front_) {
    dock->raise();
  }
}

bool Docks::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) {
    if (const auto& resize = dynamic_cast<QResizeEvent&>(*event);
        resize.size().width() < resize.oldSize().width()) {
      QTimer::singleShot(0, this, &Docks::leave_room_for_picture);
    }
  }
  return false;
}

QDockWidget* Docks::neighbour_of(QDockWidget* dock) const {
  for (const Entry& other : docks_) {
    if (other.dock != dock && !other.dock->isHidden() &&
        window_->dockWidgetArea(other.dock) == window_->dockWidgetArea(dock)) {
      return other.dock;
    }
  }
  return nullptr;
}

void Docks::tab_with_neighbours(QDockWidget* dock) {
  QDockWidget* neighbour = dock->isHidden() ? nullptr : neighbour_of(dock);
  if (neighbour != nullptr && !window_->tabifiedDockWidgets(neighbour).contains(dock)) {
    window_->tabifyDockWidget(neighbour, dock);
  }
}

void Docks::leave_room_for_picture() {
  window_->layout()->activate();
  QList<QDockWidget*> beside;
  int spare = 0;
  const auto spare_of = [](const QDockWidget* dock) {
    return dock->width() - dock->minimumWidth();
  };
  for (const Entry& entry : docks_) {
    const Qt::DockWidgetArea side = window_->dockWidgetArea(entry.dock);
    if (is_in_view(entry.toggle) &&
        (side == Qt::LeftDockWidgetArea || side == Qt::RightDockWidgetArea)) {
      beside.append(entry.dock);
      spare += spare_of(entry.dock);
    }
  }
  const int wanted = std::min(spare, (window_->width() / 2) - window_->centralWidget()->width());
  if (wanted > 0) {
    QList<int> widths;
    for (const QDockWidget* dock : beside) {
      widths.append(dock->width() - (wanted * spare_of(dock) / spare));
    }
    window_->resizeDocks(beside, widths, Qt::Horizontal);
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
