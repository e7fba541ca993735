// Tests comparing two videos in the real window.
#include <limits>

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QMap>
#include <QSettings>
#include <QSpinBox>
#include <QStatusBar>
#include <QTest>
#include <QToolButton>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/compare/quality_curve.hpp"
#include "ui/inspector/info_rows.hpp"
#include "ui/session/input_names.hpp"
#include "ui/timeline/frame_slider.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::test {
namespace {

std::filesystem::path master_clip() {
  run("mkdir -p master spoilt");
  return make_clip("master/<b>x.mkv", test_source(128, 96, 40) + " -c:v ffv1 -pix_fmt yuv420p");
}

/// The master without its first two frames. Its frames 17, 30 and 9, by the master's numbers, have
/// ever smaller black boxes. The first of them fills the picture.
std::filesystem::path spoilt_clip() {
  const auto box = [](int frame, int width) {
    return fmt::format(",drawbox=w={}:h=96:t=fill:enable='eq(n,{})'", width, frame - 2);
  };
  return make_clip(
      "spoilt/<b>x.mkv",
      fmt::format("-i {} -vf \"trim=start_frame=2,setpts=PTS-STARTPTS{}{}{}\" -c:v ffv1",
                  quoted(master_clip()), box(17, 128), box(30, 32), box(9, 4)));
}

class CompareWindow : public WindowDriver {
 public:
  CompareWindow() : WindowDriver({.strategy = find_strategy("cpu-pbo"), .shows_overlay = false}) {
    window().resize(1366, 500);
  }

  ui::Screen& screen() { return part<ui::Screen>(); }
  void wait_for_text(const QString& label, const QString& text) {
    wait_until((label + " to say " + text).toStdString(),
               [&] { return label_text(label).simplified().contains(text); });
  }
  /// Waits until playback is paused on this pair, and it has been drawn.
  void wait_for_pair(FrameNumber a, std::optional<FrameNumber> b) {
    wait_until(fmt::format("frame {} with {}", a, b.value_or(-1)), [&] {
      const FrameMetadata frame = shown();
      return !status().is_playing && status().frame == frame && frame.is_paired &&
             frame.presentation.number == a &&
             (frame.reference ? frame.reference->presentation.number : -1) == b.value_or(-1);
    });
    QCoreApplication::processEvents();  // the labels follow the player's signal
  }
  /// Whether the picture is black just to the left of its middle, and just to the right.
  std::pair<bool, bool> black_sides() {
    const QImage view = picture();
    const auto is_black = [&](int percent) {
      return qGray(view.pixel(view.width() * percent / 100, view.height() / 4)) < 8;
    };
    return {is_black(48), is_black(52)};
  }
};

FrameQuality scored(FrameNumber number, double psnr) {
  return {.a = {number, 100, 'P'}, .b = {number, 10, 'P'}, .average = {psnr, psnr / 100}};
}

}  // namespace

class CompareTest : public QObject {
  Q_OBJECT

  static void aligns_and_measures_a_dropped_pair(CompareWindow& viewer) {
    viewer.drop({master_clip(), spoilt_clip()}, Qt::NoModifier);
    viewer.wait_for_text("comparison progress", "38 frames measured");
    QCOMPARE(viewer.window().windowTitle(), "<b>x.mkv vs <b>x.mkv — Blitlens");
    QCOMPARE(viewer.part<QSpinBox>("offset").value(), -2);
    QCOMPARE(viewer.label_text("offset basis"), "found");
    QCOMPARE(viewer.label_text("comparison remarks"),
             "Nothing was converted  ·  No partner: frames 0 to 1 of A");
  }

  static void keys_go_through_the_worst_frames(CompareWindow& viewer) {
    for (const FrameNumber number : {17, 30, 9, 9}) {  // the others are identical
      viewer.press(Qt::Key_Down, Qt::ShiftModifier);
      viewer.wait_for_pair(number, number - 2);
    }
    viewer.press(Qt::Key_Up, Qt::ShiftModifier);
    viewer.wait_for_pair(30, 28);
    QVERIFY(viewer.label_text("video status").startsWith("Worst no. 2: frame 30, PSNR "));

    const QString stats = ui::to_qt(
        run(fmt::format("ffmpeg -nostdin -i {} -i {} -lavfi '[0]trim=start_frame=30:end_frame=31,"
                        "setpts=0[a];[1]trim=start_frame=28:end_frame=29,setpts=0[b];[a][b]"
                        "psnr=stats_file=-' -v error -f null -",
                        quoted(master_clip()), quoted(spoilt_clip())))
            .out);
    QString row = "Frame PSNR";
    for (const char* key : {"psnr_y:", "psnr_u:", "psnr_v:", "psnr_avg:"}) {
      row += ' ' + stats.section(key, 1).section(' ', 0, 0);
    }
    viewer.wait_for_text("comparison figures", row + " Frame SSIM 0.");
    viewer.press(Qt::Key_Right);
    viewer.wait_for_text("comparison figures", "Frame PSNR ∞ ∞ ∞ ∞ Frame SSIM 1.0000");
    viewer.press(Qt::Key_Home, Qt::ShiftModifier);
    viewer.wait_for_pair(17, 15);
  }

  static void shows_and_labels_each_side(CompareWindow& viewer) {
    QCOMPARE(viewer.label_text("before tag"), "A: master/<b>x.mkv  ·  frame 17");
    QCOMPARE(viewer.label_text("after tag"), "B: spoilt/<b>x.mkv  ·  frame 15");
    QCOMPARE(viewer.part<QLabel>("after tag").textFormat(), Qt::PlainText);
    QCOMPARE(viewer.black_sides(), std::pair(false, true));
    QTest::mouseMove(
        viewer.window().windowHandle(),
        viewer.screen().mapTo(&viewer.window(), viewer.screen().rect().center()) + QPoint(30, 0));
    viewer.wait_for_text("pixel status", "B: Y 16 U 128 V 128");
    const PlaybackStatus status = viewer.status();
    QMap<QString, QString> rows;
    for (const auto& [label, value] :
         ui::pixel_rows(status.reading, true) + ui::frame_rows(status)) {
      rows[label] = value.simplified();
    }
    QCOMPARE(rows["B source"], "Y 16 U 128 V 128");
    QVERIFY(rows["Source"] != rows["B source"]);
    QVERIFY(!rows.contains("B x, y"));  // the two have the same size
    QVERIFY(rows["Number"].startsWith("17") && rows["B number"].startsWith("15"));
    QCOMPARE(rows["B size"], rows["Size"]);
    QTest::mouseMove(viewer.window().windowHandle(), QPoint(1, 1));

    for (const bool is_b : {true, false}) {
      viewer.press(Qt::Key_F, Qt::ShiftModifier);
      QCOMPARE(viewer.black_sides(), std::pair(is_b, is_b));
      QCOMPARE(viewer.label_text("before tag").isEmpty(), is_b);
      QCOMPARE(viewer.label_text("after tag").isEmpty(), !is_b);
      viewer.press(Qt::Key_C, Qt::ControlModifier);
      QCOMPARE(viewer.window().statusBar()->currentMessage(),
               is_b ? "Copied frame 15 of B" : "Copied frame 17 of A");
      QCOMPARE(qGray(QApplication::clipboard()->image().pixel(60, 24)) < 8, is_b);
    }
    viewer.press(Qt::Key_H, Qt::ShiftModifier);
    QVERIFY(viewer.part<QWidget>("ssim legend").isVisible());
    QVERIFY(viewer.part<QToolButton>("comparison mode").text().startsWith("SSIM Heat Map"));
    viewer.part<QAction>("Compare: Wipe").trigger();
    QVERIFY(!viewer.part<QWidget>("ssim legend").isVisible());
  }

  static void filters_one_side_and_swaps(CompareWindow& viewer) {
    viewer.part<QAction>("Apply Filters To: B").trigger();
    viewer.part<QAction>("Add invert").trigger();
    viewer.wait_for_text("after tag", "frame 15, filtered");
    viewer.wait_for_pair(17, 15);
    QVERIFY(viewer.label_text("before tag").endsWith("frame 17"));
    QCOMPARE(viewer.black_sides(), std::pair(false, false));
    QVERIFY(
        viewer.label_text("comparison remarks").startsWith("The figures are of the unfiltered"));

    viewer.screen().setFocus();
    viewer.screen().set_zoom(4);
    viewer.press(Qt::Key_S, Qt::ShiftModifier);
    viewer.wait_for_text("before tag", "A: spoilt/<b>x.mkv · frame 15, filtered");
    viewer.wait_for_pair(15, 17);
    viewer.wait_for_text("comparison remarks", "frames 0 to 1 of B");
    QCOMPARE(viewer.part<QSpinBox>("offset").value(), 2);
    QCOMPARE(viewer.screen().zoom(), 4);
    viewer.part<QAction>("Remove All").trigger();
  }

  static void the_curve_lies_over_the_slider(CompareWindow& viewer) {
    viewer.wait_for_text("comparison progress", "38 frames measured");
    const auto& slider = viewer.part<ui::FrameSlider>();
    const auto& curve = viewer.part<ui::QualityCurve>();
    const QPoint place(slider.mapTo(&viewer.window(), QPoint(qRound(slider.x_of(28)), 0)).x(),
                       curve.mapTo(&viewer.window(), QPoint(0, 20)).y());
    QTest::mouseMove(viewer.window().windowHandle(), place);
    QTRY_VERIFY(viewer.part<ui::HoverPreview>().caption().contains("B: frame 30, type I, "));
    QTest::mouseClick(viewer.window().windowHandle(), Qt::LeftButton, {}, place);
    viewer.wait_for_pair(28, 30);
  }

  static void a_nudge_outlasts_a_reload_and_a_swap(CompareWindow& viewer) {
    viewer.press(Qt::Key_End);
    viewer.wait_for_pair(37, 39);
    viewer.press(Qt::Key_Right, Qt::AltModifier);
    viewer.wait_for_pair(37, std::nullopt);
    QVERIFY(viewer.label_text("after tag").endsWith("no partner"));
    const auto before = viewer.status().source.info;
    viewer.press(Qt::Key_F5);
    WindowDriver::wait_until("the reload", [&] { return viewer.status().source.info != before; });
    viewer.wait_for_text("comparison progress", "37 frames measured");
    QCOMPARE(viewer.label_text("offset basis"), "chosen");
    viewer.wait_for_pair(37, std::nullopt);
    viewer.press(Qt::Key_S, Qt::ShiftModifier);  // B has no frame 40
    viewer.wait_for_pair(39, 36);
    QCOMPARE(viewer.messages(), QStringList());
    viewer.press(Qt::Key_Home, Qt::AltModifier);
    viewer.wait_for_pair(39, 37);
  }

  static void the_second_video_is_not_overwritten_and_can_be_closed(CompareWindow& viewer) {
    const auto image = [](const char* name, int width) {
      return make_clip(name, test_source(width, 48, 1));
    };
    const std::filesystem::path wide = image("compared-wide.png", 96);
    viewer.open({image("compared.png", 64)});
    QTRY_VERIFY(!viewer.part<ui::Timeline>().isVisible());
    viewer.press(Qt::Key_D, Qt::ControlModifier);
    viewer.choose_file(wide);
    viewer.wait_for_text("comparison progress", "1 frame measured");
    QVERIFY(viewer.label_text("comparison remarks").contains("scaled"));
    QVERIFY(viewer.part<QLabel>("comparison figures").isVisible());
    QVERIFY(!viewer.part<ui::FrameSlider>().isVisible());

    const std::string content = read_file(wide);
    viewer.part<QAction>("Save Frame…").trigger();
    viewer.part<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    viewer.choose_file(wide);
    viewer.wait_for_message("compared-wide.png");
    QVERIFY(read_file(wide) == content);

    viewer.part<QAction>("Stop Comparing").trigger();
    QTRY_COMPARE(viewer.window().windowTitle(), "compared.png — Blitlens");
    QVERIFY(!viewer.part<ui::Timeline>().isVisible());
    QCOMPARE(viewer.screen().view_settings().comparison, Comparison::off);
    viewer.drop({write_file("compared.txt", "no video")}, Qt::ShiftModifier);
    viewer.wait_for_message("compared.txt");
    QTRY_VERIFY(!viewer.window().comparer().is_comparing());
  }

  static void paging_keeps_the_second_video_and_the_frame(CompareWindow& viewer) {
    viewer.window().comparer().presume_offset(master_clip(), 1);
    viewer.window().open(
        {.input = master_clip(), .frame = 12, .paused = true, .second = SecondVideo{master_clip()}},
        {spoilt_clip()});
    viewer.wait_for_pair(12, 13);
    viewer.part<QAction>("Next File").trigger();
    viewer.wait_for_text("before tag", "spoilt/");
    viewer.wait_for_pair(12, 13);
    viewer.window().close();
    QCOMPARE(ui::load_preferences().view_settings.comparison, Comparison::off);
  }

 private slots:
  static void compares_two_videos() {
    QSettings().remove("comparison");
    CompareWindow viewer;
    for (const auto step : {aligns_and_measures_a_dropped_pair, keys_go_through_the_worst_frames,
                            shows_and_labels_each_side, filters_one_side_and_swaps,
                            the_curve_lies_over_the_slider, a_nudge_outlasts_a_reload_and_a_swap,
                            the_second_video_is_not_overwritten_and_can_be_closed,
                            paging_keeps_the_second_video_and_the_frame}) {
      step(viewer);
      if (QTest::currentTestFailed()) {
        return;
      }
    }
  }

  static void a_selection_has_the_statistics_of_each_side() {
    const auto ids = [](const char* name, std::int32_t largest) {
      return write_npy(name, "<i4", "(2, 2)", bytes_of<std::int32_t>({1, 2, 3, largest}));
    };
    CompareWindow viewer;
    viewer.drop({ids("a.npy", 123456), ids("b.npy", 123456789)}, Qt::NoModifier);
    viewer.wait_for_text("comparison progress", "1 frame measured");
    viewer.picture();  // the screen learns the picture's size by drawing it
    viewer.screen().selection().set(Rect{0, 0, {2, 2}});
    viewer.wait_for_text("selection statistics",
                         "Video A Min Max Mean Std dev NaN Inf Y 1 123456 ");
    // A float has lost the last digits of B's largest id, so they are not given.
    viewer.wait_for_text("selection statistics",
                         "Video B Min Max Mean Std dev NaN Inf Y 1 1.235e+08 ");
  }

  static void one_bad_frame_in_100000_is_drawn_and_can_be_clicked() {
    constexpr FrameNumber count = 100'000;
    constexpr FrameNumber bad = 61'234;
    std::vector<FrameQuality> frames;
    for (FrameNumber number = count - 1; number >= 0; --number) {  // any order will do
      frames.push_back(scored(number, number < 1000 ? std::numeric_limits<double>::infinity()
                                                    : 40 + static_cast<double>(number % 2)));
    }
    frames[count - 1 - bad] = scored(bad, 20);
    frames[count - 1 - 5000] = scored(5000, 21);
    ui::Scores scores;
    ui::QualityCurve curve(scores, nullptr);
    curve.resize(620, ui::QualityCurve::fixed_height);
    const ui::CurveColumns::Axis axis{100, 600, count - 1};
    for (const FrameNumber measured : {count / 4, count}) {
      scores.extend(std::span(frames).first(measured));
      curve.refresh(axis, {});
    }
    QVERIFY(scores.worst(ui::Metric::psnr) == (ui::ScoredFrame{20, bad}));
    QVERIFY(scores.beside({21, 5000}, 1, ui::Metric::psnr) == (ui::ScoredFrame{40, 1000}));

    const QImage plot = curve.grab().toImage().scaledToHeight(curve.height());
    const auto colour_at = [&](FrameNumber number, int y) {
      return plot.pixelColor(static_cast<int>(axis.x_of(number)), y);
    };
    QCOMPARE(colour_at(bad, 45), ui::theme::rose);
    QCOMPARE(colour_at(5000, 35), ui::theme::accent);
    QVERIFY(colour_at(7000, 35) != ui::theme::accent);
    QCOMPARE(colour_at(500, 1), ui::theme::good);

    FrameNumber chosen = -1;
    connect(&curve, &ui::QualityCurve::chosen, [&](FrameNumber number) { chosen = number; });
    QTest::mouseClick(&curve, Qt::LeftButton, {}, {qRound(axis.x_of(bad)) + 1, 20});
    QCOMPARE(chosen, bad);
  }

  static void equal_names_are_told_apart() {
    using Titles = std::array<QString, 2>;
    QCOMPARE(ui::distinct_titles({"/a/x.mp4"}, {"/a/y.mp4"}), (Titles{"x.mp4", "y.mp4"}));
    QCOMPARE(ui::distinct_titles({"/v/1/out/x.mp4"}, {"/v/2/out/x.mp4"}),
             (Titles{"1/…/x.mp4", "2/…/x.mp4"}));
    Input second_stream("/x.mp4");
    second_stream.stream = 1;
    QCOMPARE(ui::distinct_titles({"/x.mp4"}, second_stream), (Titles{"x.mp4", "x.mp4, stream 1"}));
  }
};

const Registered<CompareTest> compare_test;

}  // namespace blitlens::test

#include "compare_test.moc"
