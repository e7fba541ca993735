// The display range, exposure and colour maps in the real window, and the true values that its
// tools give.
#include <bit>
#include <limits>

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QColorSpace>
#include <QLineEdit>
#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/still_files.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/inspector/histogram_chart.hpp"
#include "ui/menus/display_panel.hpp"
#include "ui/widget/colour_scale.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

class DisplayTest : public QObject {
  Q_OBJECT

  /// 52 by 40 pixels of 16-bit grey, with `values` as an expression of X and the frame number N.
  static std::filesystem::path depth_clip(const std::string& name, const std::string& values,
                                          int frames) {
    return make_clip(name,
                     fmt::format("-f lavfi -i \"color=s=52x40,format=gray16le,geq=lum='{}':i=n\" "
                                 "-frames:v {} -color_range pc -c:v ffv1",
                                 values, frames));
  }

  /// From 1000 to 2020 in the first frame. Each later frame is 4 higher.
  static std::filesystem::path drifting_depth() {
    return depth_clip("drifting.mkv", "1000+20*X+4*N", 30);
  }

  static std::filesystem::path float_image() {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr std::array row{0.0F,     0.06F,    0.25F, 0.5F,
                             0.92F,    1.0F,     7.5F,  std::numeric_limits<float>::quiet_NaN(),
                             infinity, -infinity};
    const auto bytes = std::bit_cast<std::array<char, sizeof row>>(row);
    return write_file("floats.pfm", "Pf\n10 1\n-1.0\n" + std::string(bytes.begin(), bytes.end()));
  }

  static ui::Preferences with_inspector() {
    return {.shows_overlay = false, .shows_filters = false, .shows_inspector = true};
  }

  static QString range_of(WindowDriver& viewer) {
    const std::optional<ValueRange> range = viewer.part<ui::Screen>().display().range;
    return range ? QString("%1:%2").arg(range->low).arg(range->high) : "full";
  }

  static QString scale_of(WindowDriver& viewer) {
    const auto& scale = viewer.part<ui::ColourScale>();
    return scale.isVisible() ? scale.lines().join(' ') : "hidden";
  }

  static QString row(WindowDriver& viewer, const QString& label) {
    return viewer.label_text(label).simplified();
  }

  static QColor colour_of(WindowDriver& viewer, Point pixel) {
    return viewer.picture().pixelColor(viewer.position_of(pixel));
  }

  static void type_range(WindowDriver& viewer, const QString& low, const QString& high) {
    auto& panel = viewer.part<ui::DisplayPanel>();
    for (const auto& [name, text] : {std::pair("range minimum", low), {"range maximum", high}}) {
      auto& field = part_of<QLineEdit>(panel, name);
      field.selectAll();
      QTest::keyClicks(&field, text);
    }
    QTest::keyClick(&part_of<QLineEdit>(panel, "range maximum"), Qt::Key_Return);
  }

 private slots:
  static void a_depth_map_is_fitted_and_held_while_it_plays() {
    WindowDriver viewer(with_inspector());
    viewer.open({drifting_depth(), 0, true});
    QCOMPARE(range_of(viewer), "1000:2020");
    QCOMPARE(colour_of(viewer, {17, 20}), QColor(85, 85, 85));
    QTRY_COMPARE(scale_of(viewer), "Fitted 2020 1800 1600 1400 1200 1000");
    viewer.hover({17, 20});
    QTRY_COMPARE(row(viewer, "After"), "1340");
    QCOMPARE(row(viewer, "pixel status"), "17, 20 value 1340");
    QTRY_COMPARE(viewer.part<ui::HistogramChart>().axis_labels().join(' '), "1000 1510 2020");
    QCOMPARE(row(viewer, "Minimum") + ' ' + row(viewer, "Maximum") + ' ' + row(viewer, "Mean"),
             "1000 2020 1510");
    QCOMPARE(row(viewer, "Working"), "grey 16-bit");

    viewer.press(Qt::Key_Space);
    for (const auto end = Clock::now() + std::chrono::milliseconds(700); Clock::now() < end;) {
      viewer.play_frames(1);
      QCOMPARE(range_of(viewer), "1000:2020");
    }
    viewer.press(Qt::Key_End);
    QTRY_COMPARE(viewer.shown().presentation.number, 29);
    QCOMPARE(range_of(viewer), "1000:2020");
    viewer.press(Qt::Key_N);
    QTRY_COMPARE(range_of(viewer), "1116:2136");

    viewer.part<QAction>("Add invert").trigger();
    QTRY_COMPARE(range_of(viewer), "63399:64419");
    viewer.part<QAction>("Remove All").trigger();
    QTRY_COMPARE(range_of(viewer), "1116:2136");

    // The next file is fitted anew. Its later frames leave that range.
    viewer.open({depth_clip("cut.mkv", "1200+2*X+3000*gte(N,2)", 200), 0, true});
    QTRY_COMPARE(range_of(viewer), "1200:1302");
    viewer.press(Qt::Key_Space);
    QTRY_COMPARE(range_of(viewer), "1200:4302");
    QTRY_COMPARE(viewer.part<ui::HistogramChart>().axis_labels().last(), "4302");
    viewer.play_frames(2);
    QCOMPARE(range_of(viewer), "1200:4302");
  }

  static void the_controls_change_the_picture_and_its_copy() {
    ui::Preferences preferences = with_inspector();
    preferences.view_settings.display.range = {0, 5360};
    preferences.range_fit = RangeFit::off;
    WindowDriver viewer(preferences);
    viewer.open({drifting_depth(), 0, true});
    const auto level = [&] { return colour_of(viewer, {17, 20}).red(); };
    QCOMPARE(level(), 64);
    viewer.press(Qt::Key_N, Qt::ShiftModifier);
    QCOMPARE(level(), 5);
    QCOMPARE(scale_of(viewer), "hidden");

    viewer.press(Qt::Key_T);
    type_range(viewer, "1500", "1300");
    QCOMPARE(row(viewer, "range problem"), "The minimum must be below the maximum.");
    QCOMPARE(range_of(viewer), "full");
    type_range(viewer, "1,3e3", "1500");
    QCOMPARE(level(), 51);
    QTRY_VERIFY(viewer.window().findChild<ui::DisplayPanel*>() == nullptr);

    viewer.press(Qt::Key_U);
    QVERIFY(level() > 55);
    QVERIFY(scale_of(viewer).startsWith("Range +0.5 EV 1500"));
    viewer.press(Qt::Key_U, Qt::ShiftModifier);
    viewer.press(Qt::Key_M);
    const QColor mapped = colour_of(viewer, {17, 20});
    QVERIFY(mapped.blue() > 240 && mapped.red() < 80);  // a fifth of the way along turbo
    viewer.press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->image().pixelColor(17, 20), mapped);
    viewer.press(Qt::Key_S);
    QCOMPARE(scale_of(viewer), "hidden");
    QCOMPARE(row(viewer, "view tag"), "Range 1300 to 1500 · Turbo");

    viewer.open({depth_clip("nearer.mkv", "500+X", 1), 0, true});
    QCOMPARE(range_of(viewer), "1300:1500");
    viewer.press(Qt::Key_0, Qt::ControlModifier);
    QTRY_COMPARE(row(viewer, "view tag"), "Fitted 500 to 551");
    viewer.press(Qt::Key_M);
    viewer.open({counting_clip(), 0, true});
    QTRY_COMPARE(viewer.level(), 16);
    QVERIFY(viewer.part<ui::Screen>().display() == DisplaySettings{});
  }

  static void the_probe_gives_every_digit_of_a_files_integers() {
    const std::string ids = bytes_of<std::int64_t>({1, -16777217, 16777217, 4, INT64_MAX, 6});
    for (const bool is_fortran_order : {false, true}) {
      WindowDriver viewer(with_inspector());
      const std::string name = fmt::format("ids-{}.npy", is_fortran_order);
      viewer.open({write_npy(name, "<i8", "(2, 3)", ids, is_fortran_order), 0, true});
      viewer.hover({1, 0});
      QTRY_COMPARE(row(viewer, "Source"), is_fortran_order ? "16777217" : "-16777217");
      viewer.hover({2, 0});
      QTRY_COMPARE(row(viewer, "Source"), is_fortran_order ? "9223372036854775807" : "16777217");
    }
  }

  static void the_tools_give_floats_nits_and_the_profile() {
    WindowDriver viewer({.shows_overlay = false, .shows_filters = false});
    viewer.press(Qt::Key_V);
    viewer.drop(float_image());
    QTRY_COMPARE(scale_of(viewer), "Full range 1 0.8 0.6 0.4 0.2 0 NaN inf -inf");
    viewer.hover({6, 0});
    QTRY_COMPARE(row(viewer, "pixel status"), "6, 0 value 7.5");
    viewer.press(Qt::Key_P);
    viewer.hover({6, 0});  // the panel has moved the picture
    QTRY_COMPARE(row(viewer, "Source"), "7.5");
    for (const auto& [x, text] : {std::pair(1, "0.06"), {7, "NaN"}, {9, "-inf"}}) {
      viewer.hover({x, 0});
      QTRY_COMPARE(row(viewer, "Source"), text);
      QCOMPARE(row(viewer, "After"), text);
    }
    QCOMPARE(colour_of(viewer, {2, 0}), QColor(64, 64, 64));
    QVERIFY(colour_of(viewer, {7, 0}).saturation() > 200);
    QTRY_COMPARE(row(viewer, "Maximum"), "7.5");
    QCOMPARE(row(viewer, "NaN, inf"), "3 samples");

    // Code 721 is 75% of HLG's range, which BT.2408 gives as 203 nits.
    viewer.open({make_clip("hlg.mkv",
                           "-f lavfi -i color=s=64x48,format=yuv420p10le,geq=lum=721:cb=512:cr=512 "
                           "-vf setparams=color_trc=arib-std-b67:colorspace=bt2020nc:"
                           "color_primaries=bt2020:range=tv -frames:v 1 -c:v ffv1"),
                 0, true});
    viewer.hover({30, 20});
    QTRY_COMPARE(row(viewer, "Source"), "Y 721 U 512 V 512");
    QCOMPARE(row(viewer, "After"), "R 767 G 767 B 767");
    QCOMPARE(row(viewer, "Luminance").left(3), "202");  // 767 is a quarter of a code less
    QTRY_COMPARE(row(viewer, "Nits").left(4), "203.");
    QCOMPARE(viewer.part<ui::HistogramChart>().axis_labels().last(), "1000 nits");
    QCOMPARE(row(viewer, "Primaries"), "bt2020, converted to sRGB");
    viewer.press(Qt::Key_I);
    QVERIFY(viewer.overlay().source.endsWith("bt2020 primaries, processed as RGBA 16-bit"));

    QImage wide(8, 8, QImage::Format_RGB32);
    wide.fill(Qt::darkGreen);
    wide.setColorSpace(QColorSpace::DisplayP3);
    const std::filesystem::path profiled = scratch_folder() / "profiled.png";
    QVERIFY(wide.save(ui::path_to_qt(profiled)));
    viewer.open({profiled, 0, true});
    QTRY_COMPARE(row(viewer, "Profile"), "Display P3");
    QCOMPARE(row(viewer, "Primaries"), "the profile's");
  }
};

const Registered<DisplayTest> display_test;

}  // namespace blitlens::test

#include "display_test.moc"
