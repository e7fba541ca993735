// Tests what a selection does in the real window. InspectionTest checks its geometry at each scale
// factor.
#include "core/image/region.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTest>
#include <QToolButton>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/controls/banner.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {
namespace {

/// A window paused on its first frame, with helpers that work on the selection.
class RegionWindow : public WindowDriver {
 public:
  explicit RegionWindow(const std::filesystem::path& file)
      : WindowDriver({.strategy = find_strategy("cpu-pbo")}) {
    window().resize(760, 460);
    open({file, 0, true});
  }

  ui::Screen& screen() { return part<ui::Screen>(); }
  QString selected() { return part<QLineEdit>("selection geometry").text(); }
  QString statistics() { return label_text("selection statistics").simplified(); }

  /// Drags from the middle of one pixel of the picture to that of another.
  void drag(Point from, Point to, Qt::KeyboardModifiers keys = {}) {
    QCoreApplication::processEvents();  // a panel may just have opened
    QWindow* handle = window().windowHandle();
    QTest::mousePress(handle, Qt::LeftButton, keys, in_window(from));
    QTest::mouseMove(handle, (in_window(from) + in_window(to)) / 2);
    QTest::mouseMove(handle, in_window(to));
    QTest::mouseRelease(handle, Qt::LeftButton, keys, in_window(to));
  }
  void click(const QString& button) {
    QTest::mouseClick(&part<QToolButton>(button), Qt::LeftButton);
  }
  void type(const QString& field, const QString& text) {
    auto& edit = part<QLineEdit>(field);
    edit.setFocus();
    edit.selectAll();
    QTest::keyClicks(&edit, text);
    press(Qt::Key_Return);
  }

  /// Waits until the pixels that differ from `plain` have this bounding box, or "" for none.
  void wait_for_change(const QImage& plain, const std::string& box) {
    wait_until("a change in " + box, [&] {
      const QImage now = screen().grab_frame();
      QRect changed;
      for (int i = 0; i < plain.width() * plain.height(); ++i) {
        const QPoint at(i % plain.width(), i / plain.width());
        changed |= now.pixel(at) != plain.pixel(at) ? QRect(at, at) : QRect();
      }
      return changed.isNull()
                 ? box.empty()
                 : box ==
                       rect_text({changed.x(), changed.y(), {changed.width(), changed.height()}});
    });
  }

 private:
  QPoint in_window(Point pixel) { return screen().mapTo(&window(), position_of(pixel)); }
};

/// Black and white squares of `side` pixels, 24 across and 18 down.
std::filesystem::path chequered_image(int side) {
  return make_clip(fmt::format("chequers-{}.png", side),
                   fmt::format("-f lavfi -i \"color=s={1}x{2},format=gray,"
                               "geq='255*mod(floor(X/{0})+floor(Y/{0}),2)':i=n\" -frames:v 1",
                               side, 24 * side, 18 * side));
}

}  // namespace

class RegionTest : public QObject {
  Q_OBJECT

 private slots:
  static void a_selection_has_true_statistics_that_follow_playback() {
    RegionWindow viewer(make_clip(
        "ramp-16.png", "-f lavfi -i color=s=64x48,format=gray16le,geq=1000+100*X:i=n -frames:v 1"));
    viewer.drag({10, 10}, {20, 20});
    QCOMPARE(viewer.selected(), "");
    viewer.press(Qt::Key_Q);
    viewer.drag({10, 5}, {12, 30});
    QCOMPARE(viewer.selected(), "3x26+10+5");
    QTRY_COMPARE(viewer.statistics(), "Min Max Mean Std dev Y 2000 2200 2100 81.65");
    viewer.click("Copy Geometry");
    QCOMPARE(QApplication::clipboard()->text(), "3x26+10+5");
    viewer.part<QAction>("Copy Statistics").trigger();
    QCOMPARE(QApplication::clipboard()->text(),
             "\tMin\tMax\tMean\tStd dev\nY\t2000\t2200\t2100\t81.65\n");

    viewer.type("selection geometry", "9x9+60+0");
    QCOMPARE(viewer.selected(), "4x9+60+0");
    viewer.type("selection geometry", "9x9+64+0");
    viewer.wait_for_message("9x9+64+0 is outside the 64x48 picture");
    QCOMPARE(viewer.selected(), "4x9+60+0");

    viewer.open({counting_clip(), 0, true});
    QTRY_VERIFY(viewer.statistics().endsWith("R 16 16 16 0 G 16 16 16 0 B 16 16 16 0"));
    viewer.press(Qt::Key_Space);
    QTRY_VERIFY(viewer.statistics().section(' ', -2, -2).toInt() > 16);
    viewer.press(Qt::Key_Escape);
    QTRY_VERIFY(!viewer.status().region);
    QVERIFY(viewer.screen().is_select_tool_on());
    viewer.press(Qt::Key_Escape);
    QVERIFY(!viewer.screen().is_select_tool_on());

    // The status bar follows the pixel under the pointer in playback, with no inspector.
    const QPoint middle = viewer.screen().mapTo(&viewer.window(), viewer.screen().rect().center());
    QTest::mouseMove(viewer.window().windowHandle(), middle);
    const auto luma = [&] { return viewer.label_text("pixel status").section("Y ", 1); };
    QTRY_VERIFY(!luma().isEmpty());
    const QString first = luma();
    QTRY_VERIFY(!luma().isEmpty() && luma() != first);
    QTest::mouseMove(viewer.window().windowHandle(), {middle.x(), 2});
    QTRY_COMPARE(viewer.label_text("pixel status"), "");
  }

  /// A face's features are about a twelfth of its width, and so are the squares in these regions.
  static void one_drag_and_one_click_hide_a_region_of_any_size() {
    RegionWindow viewer(chequered_image(1));
    for (const int side : {3, 24}) {
      viewer.open({chequered_image(side), 0, true});
      const QImage plain = viewer.screen().grab_frame();
      viewer.drag({6 * side, 3 * side}, {(18 * side) - 1, (15 * side) - 1}, Qt::ShiftModifier);
      const std::string region = viewer.selected().toStdString();
      const auto contrast = [&] {
        const std::optional<RegionReading> reading = viewer.status().region;
        return reading ? reading->channels.at(0).standard_deviation : 0;
      };
      for (const char* button : {"Blur Selection", "Pixelate Selection"}) {
        QTRY_VERIFY(contrast() > 120);
        viewer.click(button);
        viewer.wait_for_change(plain, region);
        QTRY_VERIFY2(contrast() < 8, button);
        viewer.press(Qt::Key_Z, Qt::ControlModifier);
        viewer.wait_for_change(plain, "");
      }
      viewer.click("Clear Selection");
    }
  }

  static void a_filters_region_is_taken_moved_typed_shown_and_cleared() {
    RegionWindow viewer(chequered_image(3));
    const QImage plain = viewer.screen().grab_frame();
    viewer.drag({10, 10}, {29, 19}, Qt::ShiftModifier);
    viewer.part<QAction>("Add invert").trigger();
    viewer.wait_for_change(plain, "20x10+10+10");
    viewer.drag({20, 15}, {30, 21});
    viewer.wait_for_change(plain, "20x10+20+16");
    viewer.press(Qt::Key_Z, Qt::ControlModifier);
    viewer.wait_for_change(plain, "20x10+10+10");

    viewer.drag({50, 2}, {54, 6}, Qt::ShiftModifier);  // a new selection leaves the region alone
    QCOMPARE(viewer.part<QLineEdit>("invert region").text(), "20x10+10+10");
    viewer.click("Use selection");
    viewer.wait_for_change(plain, "5x5+50+2");
    viewer.type("invert region", "30x8+60+1");
    viewer.wait_for_change(plain, "12x8+60+1");
    QTRY_VERIFY(viewer.label_text("summary").startsWith("Region partly outside"));
    viewer.click("Show region");
    QCOMPARE(viewer.selected(), "12x8+60+1");

    viewer.type("invert region", "30x8");
    viewer.wait_for_message("A region must be WxH+X+Y");
    viewer.press(Qt::Key_Escape);
    QCOMPARE(viewer.part<QLineEdit>("invert region").text(), "30x8+60+1");
    // Without Enter, a menu or another window takes valid text, and puts back the old for any
    // other.
    auto& field = viewer.part<QLineEdit>("invert region");
    for (const auto& [typed, reason, kept] :
         {std::tuple("6x6+1+1", Qt::PopupFocusReason, "6x6+1+1"),
          {"7x7+2+2", Qt::ActiveWindowFocusReason, "7x7+2+2"},
          {"7x", Qt::PopupFocusReason, "7x7+2+2"}}) {
      field.selectAll();
      QTest::keyClicks(&field, typed);
      QFocusEvent leaving(QEvent::FocusOut, reason);
      QApplication::sendEvent(&field, &leaving);
      QCOMPARE(field.text(), kept);
      viewer.wait_for_change(plain, kept);
    }
    viewer.type("invert region", "8x8+100+0");
    viewer.wait_for_change(plain, "");
    QTRY_COMPARE(viewer.part<ui::FilterCard>().status().problem,
                 "Invert: the region 8x8+100+0 is outside the 72×54 picture");
    viewer.press(Qt::Key_E);
    viewer.wait_for_message("8x8+100+0 is outside");
    viewer.press(Qt::Key_E);
    const auto icon_of = [&](const char* button) {
      return viewer.part<QToolButton>(button).icon().pixmap(16).toImage();
    };
    QVERIFY(!icon_of("Clear region").isNull() && icon_of("Clear region") != icon_of("Reset"));
    viewer.click("Clear region");
    viewer.wait_for_change(plain, "72x54+0+0");

    // A shortcut works in a box, and first applies what was typed.
    auto& region = viewer.part<QLineEdit>("invert region");
    region.setFocus();
    QTest::keyClicks(&region, "9x9+3+3");
    viewer.press(Qt::Key_E, Qt::ControlModifier);
    QVERIFY(
        std::ranges::any_of(viewer.part<ui::ExportDialog>().findChildren<QLabel*>(),
                            [](const QLabel* label) { return label->text().contains("9x9+3+3"); }));
  }

  static void a_crop_and_its_removal_are_undone_in_turn_with_the_filters() {
    RegionWindow viewer(chequered_image(3));
    const QImage plain = viewer.screen().grab_frame();
    viewer.drag({10, 10}, {29, 19}, Qt::ShiftModifier);
    viewer.part<QAction>("Add invert").trigger();
    viewer.click("Crop");
    viewer.click("crop tag");
    const auto crop_after = [&](const char* action) {
      viewer.part<QAction>(action).trigger();
      const std::optional<Rect> crop = viewer.screen().crop();
      return ui::to_qt(crop ? rect_text(*crop) : "none");
    };
    QCOMPARE(crop_after("Undo"), "20x10+10+10");
    QCOMPARE(crop_after("Undo"), "none");
    QCOMPARE(viewer.selected(), "20x10+10+10");
    viewer.wait_for_change(plain, "20x10+10+10");
    QCOMPARE(crop_after("Undo"), "none");
    viewer.wait_for_change(plain, "");
    QCOMPARE(crop_after("Redo"), "none");
    QCOMPARE(crop_after("Redo"), "20x10+10+10");
    QCOMPARE(crop_after("Redo"), "none");
  }

  static void a_crop_is_labelled_exported_and_removed() {
    RegionWindow viewer(make_clip("crop-me.png", test_source(72, 54, 1)));
    const QImage expected = viewer.screen().grab_frame().copy(41, 7, 21, 30);
    const auto& tag = viewer.part<QToolButton>("crop tag");
    viewer.drag({41, 7}, {61, 36}, Qt::ShiftModifier);
    viewer.click("Crop");
    QVERIFY(tag.isVisible() && tag.text() == "Cropped to 21x30+41+7");
    QCOMPARE(viewer.screen().grab_frame(), expected);

    viewer.press(Qt::Key_E, Qt::ControlModifier);
    auto& dialog = viewer.part<ui::ExportDialog>();
    const QString output = ui::path_to_qt(scratch_folder() / "cropped.png");
    part_of<QLineEdit>(dialog, "name").setText(output);
    part_of<QPushButton>(dialog, "start").click();
    WindowDriver::wait_until("the export to end", [&] { return !dialog.is_running(); });
    QCOMPARE(QImage(output).convertToFormat(expected.format()), expected);
    dialog.reject();

    for (const char* name : {"saved-crop.png", "saved-crop.jpg"}) {
      viewer.part<QAction>("Save Frame…").trigger();
      viewer.choose_file(scratch_folder() / name);
      WindowDriver::wait_until(name, [&] { return exists(scratch_folder() / name); });
    }
    const QImage saved(ui::path_to_qt(scratch_folder() / "saved-crop.png"));
    QCOMPARE(saved.convertToFormat(expected.format()), expected);
    QCOMPARE(run("ffprobe -v error -show_entries stream=codec_name,width,height -of csv=p=0 " +
                 quoted(scratch_folder() / "saved-crop.jpg"))
                 .out,
             "mjpeg,21,30\n");

    viewer.click("crop tag");
    QVERIFY(!tag.isVisible() && viewer.screen().grab_frame().size() == QSize(72, 54));
    QCOMPARE(viewer.selected(), "21x30+41+7");
    viewer.click("Crop");
    viewer.open({chequered_image(3)});
    QVERIFY(tag.isVisible());
    viewer.open({chequered_image(1)});
    viewer.wait_for_message("The crop 21x30+41+7 does not fit this 24×18 picture");
    QVERIFY(!tag.isVisible());

    // That notice goes by itself, and an error that still holds stays.
    auto& banner = viewer.part<ui::Banner>();
    banner.add_while("still broken", [] { return true; });
    for (QTimer* timer : banner.findChildren<QTimer*>()) {
      timer->setInterval(1);
    }
    QTRY_COMPARE(viewer.messages(), QStringList{"still broken"});
  }
};

const Registered<RegionTest> region_test;

}  // namespace blitlens::test

#include "region_test.moc"
