#include <thread>

#include <QLabel>
#include <QTest>
#include <opencv2/imgproc.hpp>

#include "blitlens/video_widget.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/requirements.hpp"
#include "tests/ui/widget/test_widget.hpp"
#include "ui/widget/range_fitter.hpp"

namespace blitlens::test {
namespace {

/// Calls `set(image, region, order)` with each supported image type, and checks what is shown.
void expect_every_type(const TestWidget& shown, const auto& set) {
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

void expect_transfer(const TestWidget& shown, const QString& kind, bool stays_on_gpu) {
  const ui::OverlayReport report = shown.report_on(kind);
  EXPECT_EQ(shown.widget->why_through_host().isEmpty(), stays_on_gpu);
  EXPECT_EQ(report.crosses_host, !stays_on_gpu);
  EXPECT_EQ(report.transfer_summary.toStdString(),
            stays_on_gpu ? "direct, with no copy" : "copies through the host");
}

bool works(const char* strategy) {
  return is_required(strategy) || !shared_pipeline().prober().refusal_of(*find_strategy(strategy));
}

TEST(Widget, ShowsAMat) {
  const TestWidget shown;
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    shown.widget->set_image(image(region), order);
  });
  expect_transfer(shown, "cv::Mat", false);
}

TEST(Widget, KeepsItsImageThroughAMistakeAndAMoveToAnotherWindow) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  TestWidget shown;
  shown.widget->set_image(image);
  shown.report_on("cv::Mat");
  EXPECT_THAT([&] { shown.widget->set_image(cv::Mat(4, 4, CV_32FC2)); },
              is_refused_for("this is 4x4 CV_32FC2"));
  EXPECT_THAT([&] { shown.widget->set_image(cv::UMat()); }, is_refused_for("is empty"));
  QWidget window;
  shown.widget->setParent(&window);
  window.show();
  EXPECT_TRUE(agrees(shown.pixels(), image));
  shown.widget.reset();
}

TEST(Widget, TakesImagesFromAnotherThread) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  const TestWidget shown;
  std::jthread([&] {
    cv::Mat reused = noise_mat(shown_size(), CV_8UC3, 2);
    shown.widget->set_image(reused);
    image.copyTo(reused);
    shown.widget->set_image(reused);
    reused = 0;
    shown.widget->set_overlay_visible(true);
    EXPECT_THAT([&] { shown.widget->set_image(cv::Mat(4, 4, CV_32FC2)); },
                is_refused_for("this is 4x4 CV_32FC2"));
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
  const TestWidget shown;
  shown.widget->set_frame(frame);
  EXPECT_TRUE(agrees(shown.pixels(), upright));
}

TEST(Widget, AReadersPictureKeepsItsColoursHoweverItIsPassed) {
  const auto clip = make_clip("widget.mp4", test_source(440, 300, 1));
  const auto bgr =
      VideoReader<cv::Mat>(clip, {.type = CV_8UC3}).read().value_or(VideoFrame<cv::Mat>{});
  const auto rgba = VideoReader<cv::Mat>(clip).read().value_or(VideoFrame<cv::Mat>{});
  const auto planes = VideoReader<YuvPlanes<cv::Mat>>(clip).read();
  const TestWidget shown;
  shown.widget->setFixedSize(440, 300);
  const auto expect_shown = [&](const auto& set) {
    shown.widget->set_image(cv::Mat::zeros(300, 440, CV_8UC1));
    set(*shown.widget);
    EXPECT_TRUE(agrees(shown.pixels(), bgr.picture, 1));
  };
  expect_shown([&](VideoWidget& widget) { widget.set_image(rgba.picture); });
  expect_shown([&](VideoWidget& widget) { widget.set_image(bgr.picture); });
  expect_shown([&](VideoWidget& widget) { widget.set_frame(rgba); });
  expect_shown([&](VideoWidget& widget) { widget.set_frame(bgr); });
  expect_shown(
      [&](VideoWidget& widget) { widget.set_frame(planes.value()); });  // NOLINT(*-optional-access)
}

TEST(Widget, NewFiltersAndStrategiesApplyToTheImageThatIsShown) {
  cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  const cv::Mat inverted = ~image;
  const cv::Vec3b bgr = image.at<cv::Vec3b>(7, 5);
  const TestWidget shown;
  shown.widget->set_image(image);
  image = 0;
  shown.widget->set_filters({"invert"});
  EXPECT_TRUE(agrees(shown.pixels(), inverted));

  shown.widget->set_strategy("cpu-upload");
  EXPECT_THAT([&] { shown.widget->set_strategy("fastest"); }, is_refused_for("no strategy"));
  EXPECT_EQ(shown.widget->strategy(), "cpu-upload");
  EXPECT_TRUE(agrees(shown.pixels(), inverted));
  EXPECT_TRUE(QTest::qWaitFor([&] { return shown.report_on("cv::Mat").strategy == "cpu-upload"; }));

  const PixelValue value = shown.widget->probe({5, 7}).value_or(PixelValue{});
  EXPECT_EQ(value.source, cv::Vec4b(bgr[2], bgr[1], bgr[0], 255));
  EXPECT_EQ(value.filtered, cv::Vec4b(255 - bgr[2], 255 - bgr[1], 255 - bgr[0], 255));
  EXPECT_FALSE(shown.widget->probe({shown_size().width, 0}));
}

TEST(Widget, ShowsAndProbesDeepImages) {
  const TestWidget shown;
  for (const int channels : {1, 3, 4}) {
    cv::Mat levels = noise_mat(shown_size(), CV_8UC(std::min(channels, 3)), channels);
    cv::Mat expected = levels;
    if (channels == 1) {
      cv::cvtColor(levels, expected, cv::COLOR_GRAY2BGR);
    } else if (channels == 4) {
      cv::cvtColor(expected, levels, cv::COLOR_BGR2BGRA);
    }
    for (const int depth : {CV_16U, CV_16F, CV_32F}) {
      cv::Mat image;
      levels.convertTo(image, depth, depth == CV_16U ? 257 : 1.0 / 255);
      shown.widget->set_image(image);
      EXPECT_TRUE(agrees(shown.pixels(), expected)) << cv::typeToString(image.type());

      cv::Mat exact;
      image.convertTo(exact, CV_64F);
      EXPECT_EQ(shown.widget->probe_values({5, 7}).value_or(PixelData{}).filtered[2],
                *exact.ptr<double>(7, 5));
      EXPECT_EQ(shown.widget->probe({5, 7}).value_or(PixelValue{}).source[2], *levels.ptr(7, 5));
    }
  }
}

TEST(Widget, FitsTheRangeOfDataAndTakesDisplaySettings) {
  const TestWidget shown;
  VideoWidget& widget = *shown.widget;
  const auto level = [&] { return shown.pixels().at<cv::Vec3b>(2, 2)[0]; };
  const auto show = [&](int type, double low, double value, double high) {
    cv::Mat image(shown_size(), type, low);
    image.rowRange(0, 100) = value;
    image.rowRange(200, 300) = high;
    widget.set_image(image);
    return level();
  };
  EXPECT_EQ(show(CV_8UC1, 0, 1, 5), 51);
  EXPECT_EQ(show(CV_32FC1, 2, 4, 12), 51);
  EXPECT_EQ(show(CV_16UC1, 1000, 1200, 2000), 51);
  EXPECT_EQ(show(CV_16UC1, 1100, 1400, 1900), 102) << "the range was not held";
  EXPECT_EQ(widget.display().range, (ValueRange{1000, 2000}));
  QTest::qWait(2 * static_cast<int>(in_ms(ui::RangeFitter::interval)));  // a stream's only widens
  show(CV_16UC1, 5000, 5600, 6000);
  EXPECT_TRUE(QTest::qWaitFor([&] { return widget.display().range == ValueRange{5000, 6000}; }));

  widget.set_display_range(ValueRange{0, 7000});
  EXPECT_EQ(level(), 204);
  widget.set_colormap(Colormap::viridis);
  widget.set_exposure(1);
  EXPECT_EQ(shown.pixels().at<cv::Vec3b>(2, 2), cv::Vec3b(37, 231, 253));  // the top of viridis
  EXPECT_EQ(widget.probe_values({2, 2}).value_or(PixelData{}).source[0], 5600);
  EXPECT_THAT([&] { widget.set_display_range(ValueRange{3, 3}); }, is_refused_for("3 and 3"));
  EXPECT_THAT([&] { widget.set_exposure(NAN); }, is_refused_for("from -20 to 20"));
}

TEST(Widget, ZoomsPansAndSignalsClicksInThePicturesPixels) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  const TestWidget shown;
  VideoWidget& widget = *shown.widget;
  std::vector<std::pair<QPoint, Qt::MouseButton>> clicks;
  QObject::connect(&widget, &VideoWidget::clicked, [&](QPoint pixel, Qt::MouseButton button) {
    clicks.emplace_back(pixel, button);
  });
  const auto send = [&](QEvent::Type type, QPointF position, Qt::MouseButtons held) {
    QMouseEvent event(type, position, position, Qt::LeftButton, held, Qt::NoModifier);
    QCoreApplication::sendEvent(&widget, &event);
  };
  widget.set_image(image);
  widget.show();
  EXPECT_EQ(widget.zoom(), std::nullopt);
  QTest::mouseClick(&widget, Qt::RightButton, {}, {30, 200});

  widget.set_zoom(8);
  widget.centre_on({100, 50});
  const QPoint middle = widget.rect().center();
  EXPECT_EQ(widget.pixel_at(middle), QPoint(100, 50));
  EXPECT_EQ(shown.pixels().at<cv::Vec3b>(middle.y(), middle.x()), image.at<cv::Vec3b>(50, 100));

  send(QEvent::MouseButtonPress, middle, Qt::LeftButton);
  send(QEvent::MouseMove, middle + QPoint(80, 0), Qt::LeftButton);
  send(QEvent::MouseButtonRelease, middle + QPoint(80, 0), Qt::NoButton);
  EXPECT_EQ(widget.pixel_at(middle), QPoint(90, 50));
  QTest::mouseClick(&widget, Qt::LeftButton, {}, middle);
  EXPECT_THAT(clicks, testing::ElementsAre(std::pair(QPoint(30, 200), Qt::RightButton),
                                           std::pair(QPoint(90, 50), Qt::LeftButton)));

  send(QEvent::MouseMove, middle, Qt::NoButton);
  const auto* label = widget.findChild<QLabel*>("probe tag");
  const QString expected = QString("90, 50   R %1 G").arg(image.at<cv::Vec3b>(50, 90)[2]);
  EXPECT_TRUE(
      QTest::qWaitFor([&] { return label->isVisible() && label->text().startsWith(expected); }));

  const auto turn_wheel = [&] {
    QWheelEvent event(middle, middle, {}, {0, 360}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase,
                      false);
    QCoreApplication::sendEvent(&widget, &event);
  };
  turn_wheel();
  EXPECT_EQ(widget.zoom(), 16);
  widget.set_navigation_enabled(false);
  turn_wheel();
  EXPECT_EQ(widget.zoom(), 16);
  widget.zoom_to_fit();
  EXPECT_TRUE(agrees(shown.pixels(), image));
}

using WidgetOnOpenCl = OnOpenCl;

TEST_F(WidgetOnOpenCl, DownloadsAndSaysSoIfTheContextDoesNotShare) {
  const TestWidget shown;
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    shown.widget->set_image(put(image)(region), queue(), order);
  });
  expect_transfer(shown, "OpenCL", false);
}

TEST_F(WidgetOnOpenCl, TakesAnImageFromAnotherThread) {
  const cv::Mat image = noise_mat(shown_size(), CV_8UC3, 1);
  const TestWidget shown;
  std::jthread([&, view = put(image), commands = queue()] {
    shown.widget->set_image(view, commands);
  }).join();
  expect_transfer(shown, "OpenCL", false);
  EXPECT_THAT(shown.widget->why_through_host().toStdString(), testing::HasSubstr("does not share"));
  EXPECT_TRUE(agrees(shown.pixels(), image));
}

TEST_F(WidgetOnOpenCl, ShowsAUMatWithoutADownloadWhereADeviceShares) {
  const bool shares = works("opencl-texture");
  const cv::ocl::OpenCLExecutionContextScope restored(
      cv::ocl::OpenCLExecutionContext::getCurrent());
  const TestWidget shown;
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
  const bool shares = works("cuda-texture");
  const TestWidget shown;
  expect_every_type(shown, [&](const cv::Mat& image, cv::Rect region, ChannelOrder order) {
    shown.widget->set_image(put(image)(region).gpu_mat(), nullptr, order);
  });
  expect_transfer(shown, "CUDA", shares);
}

TEST_F(WidgetOnCuda, AnotherThreadsFrameStaysOnTheGpuWithItsColours) {
  const auto clip = make_clip("widget.mp4", test_source(440, 300, 1));
  const TestWidget shown;
  shown.widget->setFixedSize(440, 300);
  std::jthread([&] {
    VideoReader<cuda::View> reader(clip);
    shown.widget->set_image(reader.read().value().picture.gpu_mat(),
                            nullptr);  // NOLINT(*-optional-access)
  }).join();
  expect_transfer(shown, "CUDA", works("cuda-texture"));
  const auto bgr =
      VideoReader<cv::Mat>(clip, {.type = CV_8UC3}).read().value_or(VideoFrame<cv::Mat>{});
  EXPECT_TRUE(agrees(shown.pixels(), bgr.picture, 2));
}

}  // namespace
}  // namespace blitlens::test
