#include <thread>

#include <QOpenGLContext>
#include <QTest>
#include <opencv2/imgproc.hpp>

#include "blitlens/video_widget.hpp"
#include "tests/core/api/places.hpp"
#include "tests/support/requirements.hpp"
#include "ui/widget/overlay.hpp"

namespace blitlens::test {
namespace {

cv::Size shown_size() {
  return {441, 301};
}

/// A widget of that size. The tests' own GL context is current again once it has gone.
class Shown : Immovable {
 public:
  Shown() { widget->setFixedSize(shown_size().width, shown_size().height); }

  ~Shown() {
    widget.reset();
    context_->makeCurrent(surface_);
  }

  /// As BGR.
  cv::Mat pixels() const {
    widget->show();
    QImage image = widget->grabFramebuffer().convertToFormat(QImage::Format_BGR888);
    return cv::Mat(image.height(), image.width(), CV_8UC3, image.bits(), image.bytesPerLine())
        .clone();
  }

  /// Once it has the figures for an image of that kind.
  ui::OverlayReport report_on(const QString& kind) const {
    widget->show();
    const ui::OverlayReport& report = widget->findChild<ui::Overlay*>()->report();
    EXPECT_TRUE(QTest::qWaitFor(
        [&] { return report.strategy == kind && !report.transfer_summary.isEmpty(); }));
    return report;
  }

  std::unique_ptr<VideoWidget> widget = std::make_unique<VideoWidget>();

 private:
  QOpenGLContext* context_ = QOpenGLContext::currentContext();
  QSurface* surface_ = context_->surface();
};

/// Calls `set(image, region, order)` with each type that there is.
void expect_every_type(const Shown& shown, const auto& set) {
  const cv::Rect region({3, 2}, shown_size());
  for (unsigned seed = 0;
       const auto& [conversion, order] : {std::pair(cv::COLOR_BGR2RGB, ChannelOrder::rgb),
                                          {cv::COLOR_BGR2GRAY, ChannelOrder::bgr},
                                          {cv::COLOR_BGR2RGBA, ChannelOrder::rgb},
                                          {cv::COLOR_BGR2BGRA, ChannelOrder::bgr}}) {
    cv::Mat expected = noise_mat(shown_size() + cv::Size(9, 9), CV_8UC3, ++seed);
    cv::Mat image;
    cv::cvtColor(expected, image, conversion);
    if (image.channels() == 1) {
      cv::cvtColor(image, expected, cv::COLOR_GRAY2BGR);
    }
    set(image, region, order);
    EXPECT_TRUE(agrees(shown.pixels(), expected(region))) << "image " << seed;
  }
}

void expect_transfer(const Shown& shown, const QString& kind, bool stays_on_gpu) {
  const ui::OverlayReport report = shown.report_on(kind);
  EXPECT_EQ(shown.widget->why_through_host().isEmpty(), stays_on_gpu);
  EXPECT_EQ(report.crosses_host, !stays_on_gpu);
  EXPECT_EQ(report.transfer_summary.toStdString(),
            stays_on_gpu ? "2 copies, on the device" : "copies through the host");
}

bool works(const char* strategy) {
  return is_required(strategy) || !shared_pipeline().prober().refusal_of(*find_strategy(strategy));
}

TEST(Widget, ShowsAMat) {
  const Shown shown;
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    shown.widget->set_image(image(region), order);
  });
  expect_transfer(shown, "cv::Mat", false);
}

TEST(Widget, KeepsItsImageThroughAMistakeAndAMoveToAnotherWindow) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  Shown shown;
  shown.widget->set_image(image);
  shown.report_on("cv::Mat");
  EXPECT_THAT([&] { shown.widget->set_image(cv::Mat(4, 4, CV_32FC1)); },
              is_refused_for("this is 4x4 CV_32FC1"));
  EXPECT_THAT([&] { shown.widget->set_image(cv::UMat()); }, is_refused_for("is empty"));
  QWidget window;
  shown.widget->setParent(&window);
  window.show();
  EXPECT_TRUE(agrees(shown.pixels(), image));
  shown.widget.reset();
}

TEST(Widget, TakesImagesFromAnotherThread) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  const Shown shown;
  std::jthread([&] {
    cv::Mat reused = noise_mat(shown_size(), CV_8UC3, 2);
    shown.widget->set_image(reused);
    image.copyTo(reused);
    shown.widget->set_image(reused);
    reused = 0;
    shown.widget->set_overlay_visible(true);
    EXPECT_THAT([&] { shown.widget->set_image(cv::Mat(4, 4, CV_32FC1)); },
                is_refused_for("this is 4x4 CV_32FC1"));
    EXPECT_THAT([&] { shown.widget->why_through_host(); }, is_refused_for("on the GUI thread"));
  }).join();
  shown.report_on("cv::Mat");
  EXPECT_TRUE(agrees(shown.pixels(), image));
}

TEST(Widget, TurnsAFrameUpright) {
  const cv::Mat upright = noise_mat(shown_size(), CV_8UC3, 2);
  VideoFrame<cv::Mat> frame{.info = {.rotation = 90, .is_mirrored = true}};
  cv::flip(upright, frame.picture, 1);
  cv::rotate(frame.picture, frame.picture, cv::ROTATE_90_COUNTERCLOCKWISE);
  cv::cvtColor(frame.picture, frame.picture, cv::COLOR_BGR2RGBA);
  const Shown shown;
  shown.widget->set_frame(frame);
  EXPECT_TRUE(agrees(shown.pixels(), upright));
}

using WidgetOnOpenCl = OnOpenCl;

TEST_F(WidgetOnOpenCl, DownloadsAndSaysSoIfTheContextDoesNotShare) {
  const Shown shown;
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    shown.widget->set_image(put(image)(region), queue(), order);
  });
  expect_transfer(shown, "OpenCL", false);
}

TEST_F(WidgetOnOpenCl, DownloadsAndSaysSoIfAnotherThreadSetsTheImage) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  const Shown shown;
  std::jthread([&, view = put(image), commands = queue()] {
    shown.widget->set_image(view, commands);
  }).join();
  expect_transfer(shown, "OpenCL", false);
  EXPECT_THAT(shown.widget->why_through_host().toStdString(), testing::HasSubstr("another thread"));
  EXPECT_TRUE(agrees(shown.pixels(), image));
}

TEST_F(WidgetOnOpenCl, ShowsAUMatWithoutADownloadWhereADeviceShares) {
  const bool shares = works("opencl-pbo");
  const cv::ocl::OpenCLExecutionContextScope restored(
      cv::ocl::OpenCLExecutionContext::getCurrent());
  const Shown shown;
  ASSERT_EQ(shown.widget->share_with_opencv(), shares);
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    cv::UMat resident;
    image.copyTo(resident);
    shown.widget->set_image(resident(region), order);
  });
  expect_transfer(shown, "cv::UMat", shares);
}

using WidgetOnCuda = OnCuda;

TEST_F(WidgetOnCuda, ShowsAGpuMatWithoutADownload) {
  const bool shares = works("cuda-pbo");
  const Shown shown;
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    shown.widget->set_image(put(image)(region).gpu_mat(), nullptr, order);
  });
  expect_transfer(shown, "CUDA", shares);
}

}  // namespace
}  // namespace blitlens::test
