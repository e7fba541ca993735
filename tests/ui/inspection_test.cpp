// The inspection tools in the real window. This suite also runs at scale factors of 1.5 and 2.
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QScreen>
#include <QTest>
#include <QtMath>

#include "tests/support/clips.hpp"
#include "tests/support/file_size_limit.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/controls/banner.hpp"
#include "ui/inspector/histogram_chart.hpp"
#include "ui/inspector/vectorscope_chart.hpp"
#include "ui/inspector/waveform_chart.hpp"
#include "ui/screen/wipe_handle.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

class InspectionTest : public QObject {
  Q_OBJECT

  /// An image whose pixels encode their coordinates: red is 4 * x, and green is 4 * y.
  static std::filesystem::path coordinate_image() {
    return make_clip("places.png",
                     "-f lavfi -i color=s=64x48,format=gbrp,geq=r=4*X:g=4*Y:b=9:i=n -frames:v 1");
  }

  /// Opens `input` paused, with the overlay and filters hidden, in a window that fits the screen at
  /// every scale factor.
  static void start(WindowDriver& viewer, const Input& input) {
    viewer.window().resize(940, 520);
    viewer.press(Qt::Key_I);
    if (viewer.part<QAction>("Filters").isChecked()) {
      viewer.press(Qt::Key_E);
    }
    viewer.open({input, 0, true});
  }

  static QColor colour_at(WindowDriver& viewer, QPoint point) {
    return viewer.picture().pixelColor(point * viewer.window().devicePixelRatioF());
  }

  static QPoint in_window(WindowDriver& viewer, QPoint point) {
    return viewer.part<ui::Screen>().mapTo(&viewer.window(), point);
  }

  static void point_at(WindowDriver& viewer, QPoint point) {
    QTest::mouseMove(viewer.window().windowHandle(), in_window(viewer, point));
  }

  static void drag(WindowDriver& viewer, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
    QWindow* window = viewer.window().windowHandle();
    QTest::mousePress(window, Qt::LeftButton, keys, in_window(viewer, from));
    point_at(viewer, to);
    QTest::mouseRelease(window, Qt::LeftButton, {}, in_window(viewer, to));
  }

  static void turn_wheel(WindowDriver& viewer, QPoint point, int notches) {
    QWheelEvent wheel(point, {}, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&viewer.part<ui::Screen>(), &wheel);
  }

  /// Finds a point near `point` whose device pixel lies wholly inside one pixel of the video.
  static QPoint away_from_pixel_edges(WindowDriver& viewer, QPoint point) {
    while (colour_at(viewer, point) != colour_at(viewer, point + QPoint(1, 1)) ||
           colour_at(viewer, point) != colour_at(viewer, point - QPoint(1, 1))) {
      point += QPoint(1, 2);
    }
    return point;
  }

 private slots:
  static void the_picture_fills_the_view() {
    WindowDriver viewer;
    start(viewer, coordinate_image());
    const QImage picture = viewer.picture();
    const int half_width = picture.height() * 2 / 3;
    const int middle = picture.width() / 2;
    QCOMPARE(picture.size(),
             viewer.part<ui::Screen>().size() * viewer.window().devicePixelRatioF());
    QCOMPARE(picture.pixelColor(middle - half_width + 2, 0), QColor(0, 0, 9));
    QCOMPARE(picture.pixelColor(middle + half_width - 2, picture.height() - 1),
             QColor(252, 188, 9));
  }

  static void the_probe_names_the_pixel_under_the_mouse_at_any_zoom() {
    WindowDriver viewer({.chain = {{Filter::parse("invert")}}});
    start(viewer, coordinate_image());
    viewer.press(Qt::Key_P);
    viewer.press(Qt::Key_V);
    QTRY_COMPARE(viewer.label_text("Plane RGBA"), "64×48, pitch 256");
    for (const QPoint near : {QPoint(131, 57), QPoint(401, 333), QPoint(250, 180)}) {
      const QPoint point = away_from_pixel_edges(viewer, near);
      point_at(viewer, point);
      const QColor seen = colour_at(viewer, point);
      const int red = 255 - seen.red();
      const int green = 255 - seen.green();
      QTRY_COMPARE(viewer.label_text("x, y"), QString("%1, %2").arg(red / 4).arg(green / 4));
      QCOMPARE(viewer.label_text("Before").simplified(),
               QString("R %1 G %2 B 9 A 255").arg(red).arg(green));
      QCOMPARE(viewer.label_text("After").simplified(),
               QString("R %1 G %2 B 246 A 255").arg(seen.red()).arg(seen.green()));
      turn_wheel(viewer, point, 2);
      QCOMPARE(colour_at(viewer, point), seen);
    }
  }

  static void zooms_pans_and_fits_again() {
    WindowDriver viewer;
    start(viewer, coordinate_image());
    const QImage fitted = viewer.picture();
    viewer.press(Qt::Key_Z);
    QImage actual = viewer.picture();
    actual.setDevicePixelRatio(1);
    const QPoint corner((actual.width() - 63) / 2, (actual.height() - 47) / 2);
    QCOMPARE(actual.copy({corner, QSize(64, 48)}).convertToFormat(QImage::Format_RGB32),
             QImage(ui::path_to_qt(coordinate_image())).convertToFormat(QImage::Format_RGB32));
    QTRY_COMPARE(viewer.label_text("zoom status"), "100%");

    for (int i = 0; i < 6; ++i) {
      viewer.press(Qt::Key_Plus);
    }
    QTRY_COMPARE(viewer.label_text("zoom status"), "6400%");
    const QImage with_values = viewer.picture();
    viewer.press(Qt::Key_V);
    QVERIFY(viewer.picture() != with_values);

    const QPoint grip = away_from_pixel_edges(viewer, {300, 200});
    const QColor held = colour_at(viewer, grip);
    drag(viewer, grip, grip + QPoint(170, -90));
    QCOMPARE(colour_at(viewer, grip + QPoint(170, -90)), held);
    QVERIFY(colour_at(viewer, grip) != held);

    viewer.press(Qt::Key_X);
    QCOMPARE(viewer.picture(), fitted);
  }

  static void a_selection_and_its_crop_hold_the_pixels_that_were_dragged_over() {
    const auto wide_pixels = make_clip(
        "places.mov",
        "-f lavfi -i color=s=64x48,format=gbrp,geq=r=4*X:g=4*Y:b=9:i=n,setsar=5/4 -frames:v 1 "
        "-c:v png");
    WindowDriver viewer;
    start(viewer, rotated_clip("places-turned.mov", wide_pixels, 90));
    viewer.press(Qt::Key_V);
    auto& screen = viewer.part<ui::Screen>();
    const QImage whole = screen.grab_frame();
    const auto pixel_at = [&](QPoint point) {  // the clip is turned anticlockwise
      const QColor colour = colour_at(viewer, point);
      return QPoint(colour.green() / 4, 63 - (colour.red() / 4));
    };
    const auto near_middle = [&](int x, int y) {
      return away_from_pixel_edges(viewer, screen.rect().center() + QPoint(x, y));
    };
    const auto selected = [&] {
      const Rect rect = screen.selection().rect().value_or(Rect{});
      return QRect(rect.x, rect.y, rect.size.width, rect.size.height);
    };
    // The pixel's size is a fraction when fitted, and the picture is off centre when zoomed.
    for (const int notches : {0, 4}) {
      turn_wheel(viewer, near_middle(30, -40), notches);
      const QPoint from = near_middle(70, 50);
      const QPoint to = near_middle(-60, -90);
      drag(viewer, from, to, Qt::ShiftModifier);
      QCOMPARE(selected(), QRect(pixel_at(to), pixel_at(from)));
      QVERIFY(screen.selection_outline().contains(QRectF(to, from)));
    }

    const QRect first = selected();
    const QRectF outline = screen.selection_outline();
    const QPointF pixel(outline.width() / first.width(), outline.height() / first.height());
    const auto drag_by = [&](QPointF grip, int x, int y) {
      drag(viewer, grip.toPoint(), (grip + QPointF(x * pixel.x(), y * pixel.y())).toPoint());
    };
    drag_by(outline.topLeft(), -2, 1);
    QCOMPARE(selected(), first.adjusted(-2, 1, 0, 0));
    drag_by(outline.center(), 3, -1);
    const QRect last = first.adjusted(-2, 1, 0, 0).translated(3, -1);
    QCOMPARE(selected(), last);

    viewer.press(Qt::Key_X, Qt::ControlModifier | Qt::ShiftModifier);
    const auto placement = screen.placement_at({});
    const Rect covered = placement ? placement->covered() : Rect{};
    const QImage shown =
        viewer.picture().copy(covered.x, covered.y, covered.size.width, covered.size.height);
    QVERIFY(shown.height() == viewer.picture().height());
    QCOMPARE(shown.pixelColor(1, 1), whole.pixelColor(last.topLeft()));
    QCOMPARE(shown.pixelColor(shown.width() - 2, shown.height() - 2),
             whole.pixelColor(last.bottomRight()));
    viewer.press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->image().convertToFormat(whole.format()), whole.copy(last));
  }

  static void shows_each_channel_and_the_source_code_values() {
    WindowDriver viewer;
    start(viewer,
          make_clip("flat.nut",
                    "-f lavfi -i color=s=64x48,geq=lum=90:cb=100:cr=170 -frames:v 1 -c:v ffv1"));
    viewer.press(Qt::Key_P);
    point_at(viewer, {250, 200});
    QTRY_COMPARE(viewer.label_text("Source").simplified(), "Y 90 U 100 V 170");
    const QColor colour = colour_at(viewer, {250, 200});
    for (const auto& [name, level] : {std::pair("Red", colour.red()),
                                      {"Green", colour.green()},
                                      {"Blue", colour.blue()},
                                      {"Alpha", 255},
                                      {"Y", 90},
                                      {"U", 100},
                                      {"V", 170}}) {
      viewer.press(Qt::Key_C);
      QTRY_COMPARE(viewer.label_text("view tag"), name + QString(" alone"));
      QCOMPARE(colour_at(viewer, {250, 200}), QColor(level, level, level));
    }
    viewer.press(Qt::Key_C);
    QTRY_COMPARE(colour_at(viewer, {250, 200}), colour);
  }

  static void compares_before_and_after() {
    WindowDriver viewer({.chain = {{Filter::parse("invert")}}});
    start(viewer, counting_clip());
    const int width = viewer.part<ui::Screen>().width();
    const QPoint left(width * 3 / 8, 200);
    const QPoint right(width * 5 / 8, 200);
    const auto levels = [&] {
      return QPoint(colour_at(viewer, left).red(), colour_at(viewer, right).red());
    };
    QCOMPARE(levels(), QPoint(239, 239));

    viewer.press(Qt::Key_W);
    QTRY_COMPARE(levels(), QPoint(16, 239));
    drag(viewer, viewer.part<ui::WipeHandle>().geometry().center(), right + QPoint(20, 0));
    QCOMPARE(levels(), QPoint(16, 16));

    viewer.press(Qt::Key_W);
    QTRY_COMPARE(levels(), QPoint(16, 239));
    QVERIFY(!viewer.part<ui::WipeHandle>().isVisible());

    viewer.press(Qt::Key_W);
    viewer.part<QAction>("Difference Gain: ×1").trigger();
    QTRY_COMPARE(viewer.label_text("view tag"),
                 "Difference ×1  ·  PSNR 1.16 dB, largest change 223");
    QCOMPARE(levels(), QPoint(223, 223));
  }

  static void the_histogram_follows_the_frame() {
    WindowDriver viewer;
    start(viewer, counting_clip());
    viewer.press(Qt::Key_P);
    const auto pixels_at = [&](int level) {
      const Histogram* counts = viewer.part<ui::HistogramChart>().counts();
      return counts != nullptr ? counts->rgb[1].at(level) : 0U;
    };
    QTRY_COMPARE(pixels_at(16), 320U * 240);
    viewer.press(Qt::Key_End);
    viewer.wait_for_frame(99);
    QTRY_COMPARE(pixels_at(viewer.level()), 320U * 240);
    viewer.press(Qt::Key_P);
    QTRY_VERIFY(viewer.status().analyses.histogram == nullptr);
  }

  static void the_scopes_show_colour_bars_on_their_targets() {
    WindowDriver viewer;
    start(viewer,
          make_clip("bars.y4m", "-f lavfi -i pal75bars=s=256x32,format=yuv444p -frames:v 2"));
    viewer.press(Qt::Key_P);
    QTRY_VERIFY(viewer.status().analyses.histogram != nullptr);
    QVERIFY(viewer.status().analyses.waveform == nullptr);
    for (const char* name : {"waveform", "rgb parade", "vectorscope"}) {
      viewer.part<QCheckBox>(name).click();
    }
    auto& waveform = viewer.part<ui::WaveformChart>("waveform");
    auto& parade = viewer.part<ui::WaveformChart>("rgb parade");
    auto& vectorscope = viewer.part<ui::VectorscopeChart>();
    QTRY_VERIFY(waveform.counts() && parade.counts() && vectorscope.counts());

    const auto brightness = [](QWidget& chart, QPointF point) {
      const QImage image = chart.grab().toImage();
      const int x = qFloor(point.x() * image.devicePixelRatio());
      const int y = qFloor(point.y() * image.devicePixelRatio());
      // The conversion from YUV may put a trace one level higher.
      return std::max(image.pixelColor(x, y).value(), image.pixelColor(x, y - 1).value());
    };
    const auto in_plot = [](const ui::WaveformChart& chart, double across, double level) {
      const QRectF plot = chart.plot();
      return QPointF(plot.left() + (across * plot.width()),
                     plot.bottom() - ((level + 0.5) / 256 * plot.height()));
    };
    // The second of the eight bars is yellow, whose luma is 170 in BT.601.
    QCOMPARE(waveform.axis_labels().last(), "255");
    QCOMPARE(waveform.counts()->at(0, 48, 170), 32U);
    QVERIFY(brightness(waveform, in_plot(waveform, 1.5 / 8, 170)) > 120);
    QVERIFY(brightness(waveform, in_plot(waveform, 6.5 / 8, 170)) < 60);
    QVERIFY(brightness(parade, in_plot(parade, (2 + (1.5 / 8)) / 3, 0)) > 120);
    for (const QColor colour : {QColor(191, 0, 0), QColor(0, 191, 191), QColor(191, 191, 0)}) {
      QVERIFY(brightness(vectorscope, vectorscope.position_of(colour)) > 150);
    }
    QVERIFY(brightness(vectorscope, vectorscope.position_of(QColor(191, 60, 130))) < 60);

    viewer.press(Qt::Key_P);
    QTRY_VERIFY(viewer.status().analyses == AnalysisResults{});
  }

  static void saves_and_copies_the_frame_as_a_snapshot_would() {
    WindowDriver viewer;
    start(viewer, coordinate_image());
    viewer.press(Qt::Key_Plus);
    const auto is_the_picture = [](const QImage& image) {
      return image.convertToFormat(QImage::Format_RGB32) ==
             QImage(ui::path_to_qt(coordinate_image())).convertToFormat(QImage::Format_RGB32);
    };
    viewer.press(Qt::Key_C, Qt::ControlModifier);
    QVERIFY(is_the_picture(QApplication::clipboard()->image()));

    viewer.press(Qt::Key_S, Qt::ControlModifier);
    auto& dialog = viewer.part<QFileDialog>();
    QVERIFY(dialog.selectedFiles().at(0).endsWith("/places-0.png"));
    const QString name = ui::path_to_qt(scratch_folder() / "saved.png");
    emit dialog.fileSelected(name);
    QTRY_VERIFY(is_the_picture(QImage(name)));
    emit dialog.fileSelected(name + "/in.png");
    QTRY_VERIFY(viewer.messages().join("").contains("cannot be written"));
  }

  static void a_failed_save_leaves_existing_files_intact() {
    const std::string picture = read_file(coordinate_image());
    const auto shown = write_file("shown.png", picture);
    const auto old_frame = write_file("old-frame.png", "old");
    const auto old_preset = write_file("old-preset.json", "old");
    WindowDriver viewer;
    start(viewer, shown);
    viewer.working_strategies();  // wait until the drivers have written their caches
    const auto expect_refusal = [&](const char* action, const std::filesystem::path& file,
                                    const char* cause) {
      viewer.part<ui::Banner>().clear();
      viewer.part<QAction>(action).trigger();
      const QPointer dialog = &viewer.part<QFileDialog>();
      {
        const FileSizeLimit full_disk(8);
        emit dialog->fileSelected(ui::path_to_qt(file));
        viewer.wait_for_message(cause);
      }
      delete dialog;
    };
    expect_refusal("Save Frame…", shown, "its own input");
    expect_refusal("Save Preset…", shown, "its own input");
    expect_refusal("Save Frame…", old_frame, "old-frame.png: cannot be written: File too large");
    expect_refusal("Save Preset…", old_preset,
                   "old-preset.json: cannot be written: File too large");
    QCOMPARE(read_file(shown), picture);
    QCOMPARE(read_file(old_frame) + read_file(old_preset), "oldold");
  }

  static void the_overlay_is_clean_over_an_odd_size() {
    WindowDriver viewer;
    viewer.window().resize(940, 520);
    viewer.open({odd_sized_clip(), 0, true});
    viewer.press(Qt::Key_I, Qt::ShiftModifier);
    viewer.working_strategies();
    viewer.overlay();
    auto& overlay = viewer.part<ui::Overlay>();
    const auto wrong_pixels = [&] {
      const QImage expected = overlay.grab().toImage();
      const double scale = overlay.devicePixelRatioF();
      const QPoint corner = overlay.mapTo(&viewer.window(), QPoint()) * scale;
      const QImage seen = overlay.screen()->grabWindow(viewer.window().winId()).toImage();
      int bright = 0;
      int lost = 0;
      for (int i = 0; i < expected.width() * expected.height(); ++i) {
        const QPoint at(i % expected.width(), i / expected.width());
        if (expected.pixelColor(at).value() > 200) {
          ++bright;
          lost += seen.pixelColor(corner + at).value() < 100 ? 1 : 0;
        }
      }
      return bright > 500 ? 100 * lost / bright : 100;
    };
    QTRY_VERIFY2(wrong_pixels() < 5, qPrintable(QString::number(wrong_pixels())));
  }
};

const Registered<InspectionTest> inspection_test;

}  // namespace blitlens::test

#include "inspection_test.moc"
