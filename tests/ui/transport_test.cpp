// Tests seeking, looping and the choice of input in the real window.
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/menus/raw_dialog.hpp"
#include "ui/screen/screen.hpp"
#include "ui/timeline/frame_slider.hpp"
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

 private slots:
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
    QMenu speeds;
    ui::Timeline timeline({}, speeds);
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

std::unique_ptr<QObject> make_transport_test() {
  return std::make_unique<TransportTest>();
}

}  // namespace blitlens::test

#include "transport_test.moc"
