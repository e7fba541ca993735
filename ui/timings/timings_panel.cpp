#include "ui/timings/timings_panel.hpp"

#include <algorithm>

#include <QAction>
#include <QPainter>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QVBoxLayout>

#include "ui/controls/plain_widgets.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int smallest_timings_font_px = 8;
constexpr int usual_timings_font_px = 11;

}  // namespace

class TimingsPanel::PageView : public QWidget {
 public:
  /// Resizes the widget to the page, in the largest font that fits in `width`.
  void show_report(const OverlayReport& report, int width) {
    report_ = report;
    const ReportPage smallest{.font_px = smallest_timings_font_px};
    page_ = largest_page_that_fits(report, smallest, {width, QWIDGETSIZE_MAX}).value_or(smallest);
    resize(page_.size(report));
    setAccessibleDescription(report.conclusion);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (report_.strategy.isEmpty()) {
      painter.setPen(theme::secondary_text);
      painter.drawText(rect(), Qt::AlignCenter, "Open a video to see its timings");
    } else {
      page_.draw(painter, report_);
    }
  }

 private:
  OverlayReport report_;
  ReportPage page_;
};

TimingsPanel::TimingsPanel(Overlay& overlay, QAction& race)
    : overlay_(&overlay), scroller_(new QScrollArea), page_(new PageView) {
  page_->setObjectName("timings page");
  page_->setAccessibleName("Timings");
  scroller_->setBackgroundRole(QPalette::Base);
  scroller_->setWidget(page_);
  scroller_->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
  scroller_->setFrameShape(QFrame::NoFrame);
  scroller_->setFocusPolicy(Qt::NoFocus);
  setMinimumWidth(panel_width(smallest_timings_font_px));

  QPushButton* button = new_button("Find the Fastest Strategy…", "find fastest");
  button->setFocusPolicy(Qt::TabFocus);
  button->setToolTip(race.toolTip());
  button->setEnabled(race.isEnabled());
  connect(&race, &QAction::enabledChanged, button, &QWidget::setEnabled);
  connect(button, &QPushButton::clicked, &race, &QAction::trigger);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 6);
  column->addWidget(scroller_, 1);
  column->addWidget(button, 0, Qt::AlignHCenter);
  connect(&overlay, &Overlay::report_changed, this, &TimingsPanel::refresh);
}

QSize TimingsPanel::sizeHint() const {
  const int most = screen()->availableGeometry().width() * 2 / 5;  // the picture comes first
  return {std::min(panel_width(usual_timings_font_px), most), QWidget::sizeHint().height()};
}

/// The width that a page needs. It always includes the scroll bar's, so that the font does not
/// change when the bar appears.
int TimingsPanel::panel_width(int font_px) const {
  return ReportPage{.font_px = font_px}.size({}).width() +
         scroller_->verticalScrollBar()->sizeHint().width();
}

void TimingsPanel::refresh() {
  if (isVisible() && overlay_ != nullptr) {
    page_->show_report(overlay_->report(),
                       width() - scroller_->verticalScrollBar()->sizeHint().width());
  }
}

void TimingsPanel::showEvent(QShowEvent* /*event*/) {
  if (overlay_ != nullptr) {
    overlay_->set_report_shared(true);
  }
  refresh();
}

void TimingsPanel::hideEvent(QHideEvent* /*event*/) {
  if (overlay_ != nullptr) {
    overlay_->set_report_shared(false);
  }
}

void TimingsPanel::resizeEvent(QResizeEvent* /*event*/) {
  refresh();
}

}  // namespace blitlens::ui
