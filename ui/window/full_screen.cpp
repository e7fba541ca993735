#include "ui/window/full_screen.hpp"

#include <chrono>

#include <QApplication>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QMouseEvent>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/controls/plain_text.hpp"
#include "ui/widget/tag_label.hpp"
#include "ui/window/docks.hpp"

namespace blitlens::ui {

FullScreen::FullScreen(QMainWindow& window, QAction* toggle, QToolBar& toolbar, QToolBar& timeline,
                       Docks& docks)
    : window_(&window),
      toggle_(toggle),
      toolbar_(&toolbar),
      timeline_(&timeline),
      status_bar_(window.statusBar()),
      docks_(&docks),
      controls_(new QFrame(window.centralWidget())),
      title_(new ElidedLabel),
      caption_(new TagLabel("full-screen caption", 0.5, *window.centralWidget())) {
  auto* leave = new QToolButton;
  leave->setIcon(toggle->icon());
  leave->setText("Leave Full Screen");
  leave->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  leave->setAutoRaise(true);
  leave->setFocusPolicy(Qt::NoFocus);
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(10, 2, 4, 0);
  heading->addWidget(title_, 1);
  heading->addWidget(leave);
  auto* column = new QVBoxLayout(controls_);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(heading);
  controls_->setObjectName("full-screen controls");
  controls_->setAutoFillBackground(true);
  controls_->hide();

  caption_->setTextFormat(Qt::PlainText);
  caption_timer_.setSingleShot(true);
  caption_timer_.setInterval(std::chrono::milliseconds(2500));
  connect(&caption_timer_, &QTimer::timeout, caption_, &QWidget::hide);
  connect(status_bar_, &QStatusBar::messageChanged, this, &FullScreen::announce);

  rest_timer_.setSingleShot(true);
  rest_timer_.setInterval(std::chrono::milliseconds(1500));
  connect(&rest_timer_, &QTimer::timeout, this, &FullScreen::hide_controls_if_unused);
  connect(leave, &QToolButton::clicked, toggle, &QAction::trigger);
  connect(toggle, &QAction::triggered, this,
          [this] { window_->setWindowState(window_->windowState() ^ Qt::WindowFullScreen); });
  window.installEventFilter(this);
}

FullScreen::~FullScreen() {
  set_pointer_hidden(false);
}

void FullScreen::show_controls() {
  if (is_on_) {
    set_pointer_hidden(false);
    place_controls();
    caption_->hide();
    controls_->show();
    controls_->raise();
    rest_timer_.start();
  }
}

void FullScreen::announce(const QString& text) {
  constexpr int clearance_px = 40;  // from the sides, and from the picture's own tags
  if (!is_on_ || text.isEmpty()) {
    return;
  }
  if (controls_->isVisible()) {
    rest_timer_.start();  // they show the same text
    return;
  }
  const int room = caption_->parentWidget()->width() - (2 * clearance_px);
  caption_->show_text(caption_->fontMetrics().elidedText(text, Qt::ElideMiddle, room));
  caption_->move(caption_->pos() - QPoint(0, clearance_px));
  caption_->raise();
  caption_timer_.start();
}

// In full screen this sees the events of the whole application, and otherwise only the window's.
bool FullScreen::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::WindowStateChange && watched == window_) {
    follow_window_state();
  } else if (type == QEvent::MouseMove) {
    // Qt also reports a move when the widget under a resting pointer changes.
    if (const QPoint now = static_cast<QMouseEvent*>(event)->globalPosition().toPoint();
        now != pointer_) {
      pointer_ = now;
      show_controls();
    }
  } else if (is_on_ && ((type == QEvent::Resize && watched == controls_->parent()) ||
                        (type == QEvent::LayoutRequest && watched == controls_) ||
                        type == QEvent::WindowTitleChange)) {
    place_controls();
  }
  return false;
}

void FullScreen::follow_window_state() {
  toggle_->setChecked(window_->isFullScreen());
  if (is_on_ == window_->isFullScreen()) {
    return;
  }
  is_on_ = window_->isFullScreen();
  window_->menuBar()->setVisible(!is_on_);
  toolbar_->setVisible(!is_on_);
  docks_->set_all_hidden(is_on_);

  const bool has_timeline = !timeline_->isHidden();
  if (is_on_) {
    window_->removeToolBar(timeline_);
    controls_->layout()->addWidget(timeline_);
    controls_->layout()->addWidget(status_bar_);
    qApp->installEventFilter(this);
    rest_timer_.start();
  } else {
    qApp->removeEventFilter(this);
    rest_timer_.stop();
    set_pointer_hidden(false);
    controls_->hide();
    caption_->hide();
    window_->addToolBar(Qt::BottomToolBarArea, timeline_);
    window_->setStatusBar(status_bar_);
  }
  timeline_->setVisible(has_timeline);
  status_bar_->show();
}

void FullScreen::place_controls() {
  title_->setText(window_->windowTitle().replace("[*][*]", "[*]"));
  const QSize room = controls_->parentWidget()->size();
  const int height = controls_->sizeHint().height();
  controls_->setGeometry(0, room.height() - height, room.width(), height);
}

void FullScreen::hide_controls_if_unused() {
  const QWidget* focus = QApplication::focusWidget();
  const bool is_typing =
      qobject_cast<const QLineEdit*>(focus) != nullptr && controls_->isAncestorOf(focus);
  const bool is_pointed_at =
      controls_->isVisible() && controls_->rect().contains(controls_->mapFromGlobal(pointer_));
  if (is_typing || is_pointed_at || QApplication::mouseButtons() != Qt::NoButton ||
      QApplication::activePopupWidget() != nullptr ||
      QApplication::activeModalWidget() != nullptr) {
    rest_timer_.start();
    return;
  }
  controls_->hide();
  set_pointer_hidden(true);
}

void FullScreen::set_pointer_hidden(bool is_hidden) {
  if (is_hidden && !is_pointer_hidden_) {
    QApplication::setOverrideCursor(Qt::BlankCursor);
  } else if (!is_hidden && is_pointer_hidden_) {
    QApplication::restoreOverrideCursor();
  }
  is_pointer_hidden_ = is_hidden;
}

}  // namespace blitlens::ui
