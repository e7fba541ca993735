#pragma once

#include <memory>

#include <QOpenGLContext>
#include <QTest>
#include <gtest/gtest.h>

#include "blitlens/video_widget.hpp"
#include "core/base/ownership.hpp"
#include "ui/widget/overlay.hpp"

namespace blitlens::test {

inline cv::Size shown_size() {
  return {441, 301};
}

/// Owns a widget of `shown_size()`. The destructor makes the tests' GL context current again.
class TestWidget : Immovable {
 public:
  TestWidget() { widget->setFixedSize(shown_size().width, shown_size().height); }

  ~TestWidget() {
    widget.reset();
    context_->makeCurrent(surface_);
  }

  /// Shows the widget, and returns its pixels as BGR.
  cv::Mat pixels() const {
    widget->show();
    QImage image = widget->grabFramebuffer().convertToFormat(QImage::Format_BGR888);
    return cv::Mat(image.height(), image.width(), CV_8UC3, image.bits(), image.bytesPerLine())
        .clone();
  }

  /// Waits until the overlay has statistics for an image of `kind`, and returns the overlay's
  /// report.
  ui::OverlayReport report_on(const QString& kind) const {
    widget->show();
    const ui::OverlayReport& report = widget->findChild<ui::Overlay*>()->report();
    EXPECT_TRUE(QTest::qWaitFor(
        [&] { return report.source.contains(kind) && !report.transfer_summary.isEmpty(); }));
    return report;
  }

  std::unique_ptr<VideoWidget> widget = std::make_unique<VideoWidget>();

 private:
  QOpenGLContext* context_ = QOpenGLContext::currentContext();
  QSurface* surface_ = context_->surface();
};

}  // namespace blitlens::test
