#include "ui/controls/banner.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QTimer>
#include <QToolButton>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {

Banner::Banner(QWidget* parent) : QFrame(parent), label_(new QLabel) {
  QPalette colours = palette();
  colours.setColor(QPalette::Window, QColor(0x5c, 0x3a, 0x12));
  setPalette(colours);
  setAutoFillBackground(true);

  label_->setTextFormat(Qt::PlainText);
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setFocusPolicy(Qt::NoFocus);
  // A long path must not widen the window.
  label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

  auto* dismiss = new QToolButton;
  dismiss->setIcon(theme::icon("close"));
  dismiss->setToolTip("Dismiss");
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, &Banner::clear);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 4, 6, 4);
  layout->addWidget(label_, 1);
  layout->addWidget(dismiss, 0, Qt::AlignTop);
  hide();
}

void Banner::add(const QString& line) {
  constexpr qsizetype max_lines = 3;
  lines_.removeAll(line);
  if (lines_.size() == max_lines) {
    lines_.removeFirst();
  }
  drop_timers();
  lines_.append(line);
  label_->setText(lines_.join('\n'));
  show();
}

void Banner::add_while(const QString& line, const std::function<bool()>& holds) {
  add(line);
  auto* timer = new QTimer(this);
  timer->setObjectName(line);
  connect(timer, &QTimer::timeout, this, [this, line, holds] {
    if (!underMouse() && !holds()) {
      withdraw(line);
    }
  });
  timer->start(std::chrono::seconds(8));
}

void Banner::withdraw(const QString& line) {
  lines_.removeAll(line);
  drop_timers();
  label_->setText(lines_.join('\n'));
  setVisible(!lines_.isEmpty());
}

void Banner::clear() {
  lines_.clear();
  drop_timers();
  hide();
}

/// Ends the timers whose lines are gone. Each timer is named after its line.
void Banner::drop_timers() {
  for (QTimer* timer : findChildren<QTimer*>(Qt::FindDirectChildrenOnly)) {
    if (timer->isActive() && !lines_.contains(timer->objectName())) {
      timer->stop();
      timer->deleteLater();
    }
  }
}

}  // namespace blitlens::ui
