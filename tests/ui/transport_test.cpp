// Tests seeking, looping and the choice of input in the real window.
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QMouseEvent>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/playlist/raw_dialog.hpp"
#include "ui/screen/screen.hpp"
#include "ui/timeline/frame_slider.hpp"
#include "ui/timeline/thumbnailer.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::test {

class TransportTest : public QObject {
  Q_OBJECT

  /// The fraction of the slider's pixel columns that contain `colour`.
  static double marked_share(WindowDriver& viewer, const QColor& colour) {
    const QImage slider = viewer.part<ui::FrameSlider>().grab().toImage();
    int columns = 0;
    for (int x = 0; x < slider.width(); ++x) {
      bool is_marked = false;
      for (int y = 0; y < slider.height(); ++y) {
        is_marked = is_marked || slider.pixelColor(x, y) == colour;
      }
      columns += is_marked ? 1 : 0;
    }
    return static_cast<double>(columns) / slider.width();
  }

  static void type_position(WindowDriver& viewer, const QString& text) {
    viewer.press(Qt::Key_G);
    QTest::keyClicks(&viewer.part<QLineEdit>("frame"), text);
    viewer.press(Qt::Key_Return);
  }

  /// Moves the pointer to that fraction of the slider.
  static void hover(WindowDriver& viewer, double share) {
    auto& slider = viewer.part<ui::FrameSlider>();
    const QPointF point(share * (slider.width() - 1), slider.height() / 2.0);
    QMouseEvent move(QEvent::MouseMove, point, slider.mapToGlobal(point), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(&slider, &move);
  }

  /// The counting clip with keyframes at 0, 30, 60 and 90. Its first 50 frames last 40 ms each, and
  /// the others 400 ms.
  static std::filesystem::path slowing_clip() {
    return make_clip("slowing.mkv",
                     "-i " + quoted(counting_clip()) +
                         " -vf \"setpts='if(lt(N,50),N,10*N-450)/25/TB'\" -fps_mode vfr "
                         "-qp 1 -x264-params keyint=30:scenecut=0");
  }

  static void keeps_the_time_in_another_stream(WindowDriver& viewer) {
    Input input =
        make_clip("two_rates.mkv", fmt::format("-i {} -i {} -map 0 -map 1 -c copy",
                                               quoted(counting_clip()), quoted(slowing_clip())));
    input.stream = 0;
    viewer.open({input, 75, true});
    viewer.part<QAction>("Stream: 1: h264 320x240").trigger();
    viewer.wait_for_frame(52);  // 3 s
  }

  static void fits_a_narrow_window(WindowDriver& viewer) {
    viewer.open({counting_clip(), 7, true});
    auto& timeline = viewer.part<ui::Timeline>();
    viewer.window().setFixedWidth(400);
    QTRY_VERIFY(timeline.width() <= 400 && !viewer.part<QLabel>("length").isVisible());
    const auto& slider = viewer.part<ui::FrameSlider>();
    QTRY_VERIFY(slider.width() >= 100);
    QVERIFY(viewer.part<QLabel>("time readout").isVisible());
    for (const QWidget* part :
         slider.parentWidget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
      QVERIFY(!part->isVisible() || part->visibleRegion() == part->rect());
    }
    viewer.press(Qt::Key_End);  // its button is hidden
    viewer.wait_for_frame(99);
  }

  static void jumps_by_time_and_keyframe_at_a_variable_rate(WindowDriver& viewer) {
    viewer.open({slowing_clip(), 0, true});
    viewer.press(Qt::Key_Right, Qt::ShiftModifier);
    viewer.wait_for_frame(25);
    for (int i = 0; i < 3; ++i) {
      viewer.press(Qt::Key_Right, Qt::ShiftModifier);
    }
    viewer.wait_for_frame(55);  // 4 s
    viewer.press(Qt::Key_Up);
    viewer.wait_for_frame(80);
    viewer.press(Qt::Key_Down);
    viewer.press(Qt::Key_Left, Qt::ShiftModifier);
    viewer.wait_for_frame(52);  // 3 s
    viewer.press(Qt::Key_Right, Qt::ControlModifier);
    viewer.press(Qt::Key_Right, Qt::ControlModifier);
    viewer.wait_for_frame(90);
    viewer.press(Qt::Key_Left, Qt::ControlModifier);
    viewer.wait_for_frame(60);

    type_position(viewer, "0:10");
    viewer.wait_for_frame(70);
    type_position(viewer, "480ms");
    viewer.wait_for_frame(12);
    type_position(viewer, "soon");
    viewer.wait_for_message("“soon” is neither a frame number nor a time");
    QCOMPARE(viewer.shown().presentation.number, 12);

    const int columns = qRound(viewer.part<ui::FrameSlider>().width() *
                               marked_share(viewer, ui::theme::secondary_text));
    QCOMPARE(columns, 4);
  }

 private slots:
  /// The checks share a window, since opening one takes longer than they do.
  static void changes_stream_and_jumps_in_a_narrow_window() {
    WindowDriver viewer;
    keeps_the_time_in_another_stream(viewer);
    fits_a_narrow_window(viewer);
    jumps_by_time_and_keyframe_at_a_variable_rate(viewer);
  }

  static void marks_crowded_keyframes_as_a_band() {
    ui::FrameSlider slider;
    slider.resize(400, 28);
    slider.setMaximum(999999999);
    slider.mark_keyframes(std::make_shared<FrameIndex>(1000000000, Ratio{25, 1}));
    const QImage picture = slider.grab().toImage();
    for (int x = 30; x < 380; ++x) {
      QCOMPARE(picture.pixelColor(x, 19), ui::theme::idle);
    }
  }

  static void shows_a_thumbnail_on_hover() {
    WindowDriver viewer;
    viewer.open({slowing_clip(), 3, true});
    QTRY_VERIFY(viewer.status().source.index);
    QTRY_COMPARE(viewer.part<ui::FrameSlider>().maximum(), 99);  // the index has reached the window
    QVERIFY(viewer.window().findChild<ui::Thumbnailer*>() == nullptr);
    hover(viewer, 1);
    const auto& preview = viewer.part<ui::HoverPreview>();
    const auto wait_for_thumbnail = [&](const std::function<bool(const QImage&)>& is_right) {
      WindowDriver::wait_until("the thumbnail", [&] {
        return !preview.picture().isNull() && is_right(preview.picture());
      });
    };
    QCOMPARE(preview.caption(), "0:21.600  ·  frame 99");
    wait_for_thumbnail(
        [](const QImage& image) { return frame_number_from_level(qRed(image.pixel(9, 9))) == 99; });
    QVERIFY(viewer.window().rect().contains(preview.geometry()));
    viewer.wait_for_frame(3);
    QEvent leave(QEvent::Leave);
    QCoreApplication::sendEvent(&viewer.part<ui::FrameSlider>(), &leave);
    QVERIFY(!preview.isVisible());

    // Each thumbnail must look like the picture: upright, tone-mapped, and with a fitted range.
    const auto turned =
        rotated_clip("thumb_turned.mp4", make_clip("thumb.mp4", test_source(640, 480, 2)), 90);
    const auto depth = make_clip("thumb_depth.mkv",
                                 "-f lavfi -i color=s=64x48,format=gray16le,geq=lum=500+10*X "
                                 "-frames:v 2 -c:v ffv1");
    for (const auto& clip : {turned, pq_clip(), depth}) {
      viewer.open({clip, 0, true});
      QTRY_VERIFY(viewer.status().source.index);
      const QImage frame = viewer.part<ui::Screen>().grab_frame();
      hover(viewer, 0);
      wait_for_thumbnail([](const QImage&) { return true; });
      const QImage& thumbnail = preview.picture();
      QCOMPARE(thumbnail.height() > thumbnail.width(), clip == turned);
      const auto coarse = [](const QImage& image) {
        return image.scaled(4, 4, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
      };
      for (int i = 0; i < 16; ++i) {
        const QColor expected = coarse(frame).pixelColor(i % 4, i / 4);
        const QColor found = coarse(thumbnail).pixelColor(i % 4, i / 4);
        QVERIFY2(std::abs(expected.red() - found.red()) < 10 &&
                     std::abs(expected.green() - found.green()) < 10,
                 clip.c_str());
      }
    }

    // After full screen, the window destroys the preview before the timeline.
    for (const bool is_on : {true, false}) {
      viewer.press(Qt::Key_F);
      QTRY_COMPARE(viewer.part<QAction>("Full Screen").isChecked(), is_on);
    }
    const QObjectList& parts = viewer.window().children();
    QTRY_VERIFY(parts.indexOf(&viewer.part<ui::Timeline>()) > parts.indexOf(&preview));
  }

  static void deinterlaces_with_a_key() {
    // Even rows are white in even frames, and odd rows in odd frames.
    const auto clip =
        make_clip("combed.mkv",
                  "-f lavfi -i color=s=64x48,format=gray,geq=lum='255*mod(Y+N+1\\,2)',setfield=tff "
                  "-frames:v 4 -c:v ffv1 -flags +ildct");
    WindowDriver viewer;
    viewer.open({clip, 2, true});
    const auto rows = [&] {
      const QImage frame = viewer.part<ui::Screen>().grab_frame();
      return std::pair(qRed(frame.pixel(30, 20)), qRed(frame.pixel(30, 21)));
    };
    QCOMPARE(rows(), std::pair(255, 0));
    for (const Deinterlace mode : {Deinterlace::frame, Deinterlace::field, Deinterlace::off}) {
      viewer.press(Qt::Key_Y);
      WindowDriver::wait_until("the next mode", [&] { return viewer.shown().deinterlace == mode; });
      QCOMPARE(viewer.shown().presentation.number, 2);
      QCOMPARE(rows(), std::pair(255, mode == Deinterlace::off ? 0 : 255));
    }
  }

  static void goes_to_a_typed_frame_and_releases_the_focus() {
    WindowDriver viewer;
    viewer.open({counting_clip()});
    const Strategy* strategy = viewer.shown().strategy;
    for (const Qt::Key key : {Qt::Key_G, Qt::Key_6, Qt::Key_1, Qt::Key_Return}) {
      viewer.press(key);
    }
    viewer.wait_for_frame(61);
    QCOMPARE(viewer.shown().strategy, strategy);
    viewer.press(Qt::Key_Left);
    viewer.wait_for_frame(60);

    for (const Qt::Key key : {Qt::Key_G, Qt::Key_7, Qt::Key_Escape}) {
      viewer.press(key);
    }
    QTRY_COMPARE(viewer.part<QLineEdit>("frame").text(), "60");
    viewer.press(Qt::Key_Right);
    viewer.wait_for_frame(61);
  }

  static void loops_backwards_at_a_speed_and_marks_the_timeline() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 30, true});
    viewer.press(Qt::Key_A);
    for (int i = 0; i < 20; ++i) {
      viewer.press(Qt::Key_Right);
    }
    viewer.press(Qt::Key_B);
    viewer.wait_for_frame(50);
    QTRY_VERIFY(std::abs(marked_share(viewer, ui::theme::warning) - 0.2) < 0.02);

    viewer.press(Qt::Key_BracketRight);
    viewer.press(Qt::Key_J);
    QTRY_COMPARE(viewer.part<QToolButton>("speed").text(), "−1.5×");
    int steps_back = 0;
    for (int i = 0; i < 40; ++i) {
      const FrameNumber before = viewer.shown().presentation.number;
      viewer.play_frames(1);
      QVERIFY((FrameRange{30, 50}.contains(viewer.shown().presentation.number)));
      steps_back += viewer.shown().presentation.number < before ? 1 : 0;
    }
    QVERIFY(steps_back > 20);
    QVERIFY(marked_share(viewer, ui::theme::good) > 0.18);

    viewer.press(Qt::Key_L);
    viewer.part<QAction>("Cache: Off").trigger();
    QTRY_COMPARE(marked_share(viewer, ui::theme::warning) + marked_share(viewer, ui::theme::good),
                 0.0);
  }

  static void marks_totals_as_estimates_until_there_is_an_index() {
    WindowDriver viewer;
    auto& timeline = viewer.part<ui::Timeline>();
    const auto last_frame = [&] { return timeline.findChild<QLabel*>("last frame")->text(); };
    PlaybackStatus status{
        .source = {std::make_shared<MediaInfo>(MediaInfo{.estimated_frames = 120})},
        .frame = FrameMetadata{}};
    timeline.update_from(status);
    QCOMPARE(last_frame(), "/ ≈119");
    status.source.index = index_of(counting_clip());
    timeline.update_from(status);
    QCOMPARE(last_frame(), "/ 99");
  }

  static void chooses_a_stream_and_overrides_its_range() {
    WindowDriver viewer;
    viewer.open(
        {make_clip(
             "pair.mkv",
             fmt::format("{} -i {} -map 0 -map 1 -c:v:1 copy -flags:v:0 +ildct "
                         "-metadata:s:1 'title=<b>R&D' -disposition:0 default -disposition:1 0",
                         test_source(96, 64, 3), quoted(counting_clip()))),
         0, true});
    QTRY_VERIFY(viewer.part<QLabel>("video status").text().contains("interlaced"));
    viewer.part<QAction>("Stream: 1: h264 320x240, <b>R&D").trigger();
    QTRY_COMPARE(viewer.level(), 16);
    viewer.part<QAction>("Range: full").trigger();
    QTRY_COMPARE(viewer.level(), 30);
    viewer.open({counting_clip(), 0, true});
    QTRY_COMPARE(viewer.level(), 16);
  }

  static void asks_for_the_format_of_a_headerless_file() {
    const auto raw =
        make_clip("<i>count_320x240_nv12.yuv", "-i " + quoted(counting_clip()) + " -pix_fmt nv12");
    WindowDriver viewer;
    viewer.window().open({raw, 42, true});
    auto& dialog = viewer.part<ui::RawDialog>();
    QCOMPARE(viewer.part<QLabel>("count").text(), "Whole frames: 100, with nothing left over.");
    viewer.part<QSpinBox>("width").setValue(322);
    QVERIFY(viewer.part<QLabel>("count").text().contains("may be wrong"));
    viewer.part<QSpinBox>("width").setValue(320);
    dialog.accept();
    viewer.wait_for_frame(42);
  }
};

const Registered<TransportTest> transport_test;

}  // namespace blitlens::test

#include "transport_test.moc"
