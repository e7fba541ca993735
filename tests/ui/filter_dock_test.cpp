// Tests the Filters dock in the real window. The counting clip's frames are flat grey, so one pixel
// value shows which filters ran, and in what order.
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDesktopServices>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>
#include <QTest>
#include <QTextEdit>
#include <QToolButton>

#include "core/filters/user_kernels/kernel_file.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/filters/kernel_files.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::test {
namespace {

/// An OpenCL kernel that fills the frame with the grey value `level`, an expression on line 6.
std::string grey_kernel(const std::string& level, const std::string& range = "10 0 100") {
  return fmt::format(R"(// param gain {}
kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int dst_pitch,
                   int width, int height, int frame, float gain) {{
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const uchar level = {};
  vstore4((uchar4)(level, level, level, 255), x, dst + y * dst_pitch);
}}
)",
                     range, level);
}

/// A window paused on frame 10, with helpers that operate the Filters dock.
class Dock : public WindowDriver {
 public:
  explicit Dock(const char* strategy, const Preset& chain = {})
      : WindowDriver({.strategy = find_strategy(strategy), .chain = chain}) {
    window().resize(760, 460);
    open({counting_clip(), 10, true});
  }

  const QList<ui::FilterCard*>& cards() { return part<ui::FilterPanel>().cards(); }
  template <class Control>
  Control& control(int card, const QString& name = {}) {
    return part_of<Control>(*cards().at(card), name);
  }

  void add(const QString& name) { part<QAction>("Add " + name).trigger(); }
  void click(int card, const QString& button) {
    QTest::mouseClick(&control<QToolButton>(card, button), Qt::LeftButton);
  }
  void type(const QString& parameter, const QString& number) {
    auto& box = part<QDoubleSpinBox>(parameter);
    box.setFocus();
    box.selectAll();
    QTest::keyClicks(&box, number);
    press(Qt::Key_Return);
  }

  void undo() { press(Qt::Key_Z, Qt::ControlModifier); }
  void redo() { press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier); }

  QString summary(int card) { return control<QLabel>(card, "summary").text(); }
  void wait_for_summary(int card, const QString& pattern) {
    wait_until(pattern.toStdString(),
               [&] { return summary(card).contains(QRegularExpression(pattern)); });
  }
  void wait_for_level(int wanted) {
    wait_until(fmt::format("level {}", wanted), [&] { return level() == wanted; });
  }
  /// Whether strategy `id` is in use. Always true if this machine is required to support it.
  bool runs_on(std::string_view id) { return is_required(id) || shown().strategy->id == id; }
};

}  // namespace

/// Takes the place of the desktop's editor while it exists.
class FakeEditor : public QObject {
  Q_OBJECT

 public:
  FakeEditor() { QDesktopServices::setUrlHandler("file", this, "open"); }
  ~FakeEditor() override { QDesktopServices::unsetUrlHandler("file"); }

  Q_INVOKABLE void open(const QUrl& url) { opened.append(url.toLocalFile()); }

  QStringList opened;
};

class FilterDockTest : public QObject {
  Q_OBJECT

 private slots:
  static void the_picture_follows_the_chain() {
    Dock dock("cpu-pbo");
    const int plain = dock.level();
    QVERIFY(dock.part<QLabel>("filters hint").text().startsWith("No filters yet."));
    dock.add("invert");
    dock.wait_for_level(255 - plain);
    dock.add("sobel");
    dock.wait_for_level(0);  // a flat picture has no edges
    dock.click(1, "Move up");
    dock.wait_for_level(255);
    dock.control<QCheckBox>(0).click();
    dock.wait_for_level(255 - plain);
    dock.add("invert");
    dock.wait_for_level(plain);
    dock.part<QSlider>("sobel gain").setValue(20);  // editing a parameter enables the filter
    dock.wait_for_level(0);
    dock.click(1, "Remove");
    dock.wait_for_level(255);
    dock.part<QAction>("Remove All").trigger();
    dock.wait_for_level(plain);
    QVERIFY(dock.cards().isEmpty());
  }

  // Qt 6.4 never frees the names of cached pictures, and they contain the palette's key.
  static void new_cards_add_no_palette_keys() {
    Dock dock("cpu-pbo");
    dock.add("sharpen");
    dock.add("sharpen");
    const auto palette = [&](int card) { return dock.control<QDoubleSpinBox>(card).palette(); };
    QCOMPARE(palette(1).cacheKey(), palette(0).cacheKey());
    QCOMPARE(palette(1).color(QPalette::Base), ui::theme::base);
  }

  static void keys_move_toggle_and_remove_the_focused_card() {
    Dock dock("cpu-pbo");
    const int plain = dock.level();
    dock.add("sobel");
    dock.add("invert");
    dock.wait_for_level(255);
    dock.press(Qt::Key_Up, Qt::ControlModifier);
    dock.wait_for_level(0);
    dock.press(Qt::Key_Tab);
    QCOMPARE(QApplication::focusWidget(), &dock.control<QLineEdit>(0, "invert region"));
    dock.press(Qt::Key_Tab);
    QCOMPARE(QApplication::focusWidget(), &dock.control<QCheckBox>(1));
    dock.press(Qt::Key_Delete);
    dock.wait_for_level(255 - plain);
    dock.press(Qt::Key_Return);
    dock.wait_for_level(plain);
    dock.press(Qt::Key_Space);
    QTRY_VERIFY(dock.status().is_playing);
  }

  static void values_are_typed_chosen_and_reset() {
    Dock dock("cpu-pbo");
    const int plain = dock.level();
    dock.add("threshold");
    dock.wait_for_level(0);
    dock.type("threshold level", QString::number(plain - 1));
    dock.wait_for_level(255);
    dock.part<QComboBox>("threshold type").setCurrentText("trunc");
    dock.wait_for_level(plain - 1);
    dock.click(0, "Reset");
    dock.wait_for_level(0);
    QCOMPARE(dock.part<QComboBox>("threshold type").currentText(), "binary");

    dock.add("gaussian");
    dock.type("gaussian sigma", "1.2345");
    QCOMPARE(dock.part<QDoubleSpinBox>("gaussian sigma").text(), "1.2345");
    dock.type("gaussian size", "30");
    auto& size = dock.part<QDoubleSpinBox>("gaussian size");
    QCOMPARE(size.value(), 31);
    QTest::mouseClick(&size, Qt::LeftButton, {}, {size.width() - 5, 5});  // the up arrow
    QCOMPARE(size.value(), 33);
    dock.press(Qt::Key_Space);
    QTRY_VERIFY(dock.status().is_playing);
  }

  static void the_wheel_scrolls_a_long_chain_and_changes_no_value() {
    Dock dock("cpu-pbo", Preset(12, {Filter::parse("gaussian"), false}));
    auto& slider = dock.control<QSlider>(0);
    const int before = slider.value();
    QWindow* window = dock.window().windowHandle();
    QTest::mouseMove(window, slider.mapTo(&dock.window(), slider.rect().center()));
    const QPointF place = slider.mapTo(&dock.window(), slider.rect().center());
    QWheelEvent wheel(place, window->mapToGlobal(place), {}, {0, -120}, {}, {}, Qt::NoScrollPhase,
                      false);
    QSpontaneKeyEvent::setSpontaneous(&wheel);
    qApp->notify(window, &wheel);
    QCOMPARE(slider.value(), before);
    QVERIFY(part_of<QScrollArea>(dock.part<ui::FilterPanel>()).verticalScrollBar()->value() > 0);
  }

  static void only_one_temporal_filter_is_enabled() {
    Dock dock("cpu-pbo");
    dock.add("difference");
    dock.add("difference");
    QVERIFY(!dock.control<QCheckBox>(0).isChecked() && dock.control<QCheckBox>(1).isChecked());
    dock.control<QCheckBox>(0).click();
    QVERIFY(dock.control<QCheckBox>(0).isChecked() && !dock.control<QCheckBox>(1).isChecked());
  }

  static void each_card_shows_its_time_and_any_fused_stage() {
    Dock dock("opencl-pinned", {{Filter::parse("sobel"), false},
                                {Filter::parse("invert")},
                                {Filter::parse("grayscale")},
                                {Filter::parse("gaussian")}});
    if (!dock.runs_on("opencl-pinned")) {
      QSKIP("OpenCL does not work here");
    }
    dock.wait_for_summary(0, "^Off$");
    dock.wait_for_summary(1, R"(^[\d.]+ ms, shared: convert\+invert\+grayscale$)");
    dock.wait_for_summary(2, R"(^[\d.]+ ms, shared: convert\+invert\+grayscale$)");
    dock.wait_for_summary(3, R"(^[\d.]+ ms$)");
  }

  static void presets_round_trip_and_a_bad_preset_keeps_the_chain() {
    const auto path = scratch_folder() / "saved, é.json";
    const Preset chain{{Filter::parse("sobel:gain=0.125"), false}, {Filter::parse("invert")}};
    Dock dock("cpu-pbo", chain);
    const int inverted = dock.level();
    dock.part<QAction>("Save Preset…").trigger();
    dock.choose_file(scratch_folder() / "saved, é");
    QCOMPARE(read_preset(path), chain);

    dock.part<QAction>("Remove All").trigger();
    dock.wait_for_level(255 - inverted);
    dock.part<QAction>("Load Preset…").trigger();
    dock.choose_file(path);
    dock.wait_for_level(inverted);
    QCOMPARE(dock.part<QDoubleSpinBox>("sobel gain").text(), "0.125");

    dock.drop(write_file("newer.json", R"({"version": 3})"));
    QVERIFY(dock.messages().value(0).contains("newer.json: it is of version 3"));
    QCOMPARE(dock.cards().size(), 2);
  }

  static void a_kernel_reloads_however_its_file_is_saved() {
    Dock dock("opencl-pinned");
    if (!dock.runs_on("opencl-pinned")) {
      QSKIP("OpenCL does not work here");
    }
    write_file("real/grey.cl", grey_kernel("gain"));
    run("ln -s real/grey.cl link.cl");
    dock.part<QAction>("Kernel from a File…").trigger();
    dock.choose_file(scratch_folder() / "link.cl");
    dock.wait_for_level(10);
    dock.type("link.cl gain", "40");
    dock.wait_for_level(40);

    write_file("real/grey.cl", grey_kernel("gain + 1"));
    dock.wait_for_level(41);
    write_file("renamed.tmp", grey_kernel("gain + 2", "10 0 50"));
    run("mv renamed.tmp real/grey.cl");
    dock.wait_for_level(42);
    QCOMPARE(dock.part<QDoubleSpinBox>("link.cl gain").maximum(), 50);

    run("rm -r real");
    dock.wait_for_summary(0, "^Cannot be read; last good build runs$");
    write_file("real/grey.cl", grey_kernel("gain + 1"));
    dock.wait_for_level(41);
    dock.wait_for_summary(0, R"(^[\d.]+ ms$)");

    // A reload is no edit: undo goes back to the first value, and keeps the newest text.
    dock.undo();
    dock.wait_for_level(11);
    dock.undo();
    QVERIFY(dock.cards().isEmpty());
    dock.redo();
    dock.redo();
    dock.wait_for_level(41);
  }

  static void every_edit_is_undone_and_redone() {
    Dock dock("cpu-pbo", {{Filter::parse("levels")}});
    QVERIFY(!dock.part<QAction>("Undo").isEnabled());
    const int plain = dock.level();
    auto& slider = dock.part<QSlider>("levels brightness");
    const auto& brightness = dock.part<QDoubleSpinBox>("levels brightness");
    const auto drag_slider = [&](int from, int to) {
      QWindow* window = dock.window().windowHandle();
      const QPoint middle = slider.mapTo(&dock.window(), slider.rect().center());
      QTest::mousePress(window, Qt::LeftButton, {}, middle + QPoint(from, 0));
      for (int x = from; x <= to; ++x) {
        QTest::mouseMove(window, middle + QPoint(x, 0));
      }
      QTest::mouseRelease(window, Qt::LeftButton, {}, middle + QPoint(to, 0));
      return plain + static_cast<int>(brightness.value());
    };
    std::vector levels{plain, drag_slider(0, 6), drag_slider(6, 12)};
    QVERIFY(levels[0] < levels[1] && levels[1] < levels[2]);
    const int bright = levels[2];
    dock.add("invert");
    dock.click(1, "Move up");
    dock.control<QCheckBox>(1).click();
    dock.click(0, "Remove");
    dock.drop(write_file("edges.json", preset_json({{Filter::parse("sobel")}}, "edges.json")));
    dock.part<QAction>("Remove All").trigger();
    levels.insert(levels.end(), {255 - bright, std::min(255, 255 - plain + (bright - plain)),
                                 255 - plain, plain, 0, plain});
    QCOMPARE(dock.part<QAction>("Undo").text(), "&Undo Remove All");
    for (std::size_t step = levels.size() - 1; step > 0; --step) {
      dock.undo();
      dock.wait_for_level(levels[step - 1]);
    }
    QVERIFY(!dock.part<QAction>("Undo").isEnabled());
    QCOMPARE(dock.part<QDoubleSpinBox>("levels brightness").value(), 0);
    for (std::size_t step = 1; step < levels.size(); ++step) {
      dock.redo();
      dock.wait_for_level(levels[step]);
    }
    QVERIFY(!dock.part<QAction>("Redo").isEnabled());
  }

  static void a_bypass_keeps_the_chain_and_ends_with_an_edit_an_export_or_a_race() {
    Dock dock("cpu-pbo", {{Filter::parse("invert")}});
    const int inverted = dock.level();
    const auto bypass = [&] {
      dock.press(Qt::Key_H);
      dock.wait_for_level(255 - inverted);
    };
    bypass();
    dock.wait_for_summary(0, "^Bypassed$");
    QCOMPARE(dock.label_text("view tag"), "Filters bypassed");
    QVERIFY(dock.control<QCheckBox>(0).isChecked() && !dock.part<QAction>("Undo").isEnabled());
    dock.press(Qt::Key_H);
    dock.wait_for_level(inverted);

    bypass();
    dock.add("grayscale");
    dock.wait_for_level(inverted);
    bypass();
    dock.press(Qt::Key_E, Qt::ControlModifier);
    dock.wait_for_level(inverted);
    QVERIFY(!dock.part<QAction>("Bypass Filters").isChecked());
    QCOMPARE(dock.label_text("view tag"), "");
    dock.part<QDialog>().reject();

    auto& bypassed = dock.part<QAction>("Bypass Filters");
    bypassed.trigger();
    dock.wait_for_level(255 - inverted);
    dock.part<QAction>("Race…").trigger();
    QVERIFY(!bypassed.isChecked());
    dock.wait_for_level(inverted);
  }

  static void examples_and_new_kernels_run_and_replace_no_file() {
    const FakeEditor editor;
    Dock dock("opencl-pinned");
    if (!dock.runs_on("opencl-pinned")) {
      QSKIP("OpenCL does not work here");
    }
    const int plain = dock.level();

    // An example becomes a file of the user's own, whose edits are kept.
    qputenv("XDG_DATA_HOME", (scratch_folder() / "data").c_str());
    const auto file = scratch_folder() / "data/Blitlens/kernels/mosaic.cl";
    QCOMPARE(ui::example_kernels(), QStringList({"edge", "mosaic", "ripple"}));
    dock.part<QAction>("Add example mosaic").trigger();
    dock.wait_for_summary(0, R"(^[\d.]+ ms$)");
    QCOMPARE(read_kernel(file)->parameters.at(0).name, "cell");

    dock.undo();
    write_file("data/Blitlens/kernels/mosaic.cl", grey_kernel("gain"));
    dock.part<QAction>("Add example mosaic").trigger();
    dock.wait_for_level(10);
    dock.undo();

    dock.drop(write_file("presets/none.json", R"({"version": 1, "filters": []})"));
    auto folder = file.parent_path();  // and later that of the last kernel, but never the preset's
    const auto new_kernel = [&](const char* name) {
      dock.part<QAction>("New Kernel…").trigger();
      QCOMPARE(dock.part<QFileDialog>().directory(), QDir(ui::path_to_qt(folder)));
      folder = scratch_folder();
      dock.choose_file(scratch_folder() / name);
    };
    new_kernel("mine");
    const QString mine = ui::path_to_qt(scratch_folder() / "mine.cl");
    QCOMPARE(editor.opened, QStringList{mine});
    dock.wait_for_level(static_cast<int>(std::nearbyint(plain * 1.5)));
    dock.type("mine.cl gain", "2");
    dock.wait_for_level(plain * 2);
    dock.click(0, "Edit");
    QCOMPARE(editor.opened, QStringList({mine, mine}));

    const auto precious = write_file("precious.cl", "my work");
    new_kernel("precious");
    new_kernel("notes.txt");
    QCOMPARE(read_file(precious), "my work");
    QVERIFY(dock.messages().value(0).contains("precious.cl: exists"));
    QVERIFY(dock.messages().value(1).contains("should end in .cu or .cl"));
    QCOMPARE(dock.cards().size(), 1);

    dock.undo();
    dock.undo();
    new_kernel("mine.cu");
    QCOMPARE(dock.part<QDoubleSpinBox>("mine.cu gain").value(), 1.5);
    if (is_required("cuda-pinned")) {
      dock.part<QAction>("cuda-pinned").trigger();
      dock.wait_for_summary(0, R"(^[\d.]+ ms$)");
      dock.wait_for_level(static_cast<int>(std::nearbyint(plain * 1.5)));
    }
  }

  static void errors_name_file_and_line_while_the_last_good_build_runs() {
    const std::string name = "<b>&grey.cl";
    Dock dock("opencl-pinned");
    if (!dock.runs_on("opencl-pinned")) {
      QSKIP("OpenCL does not work here");
    }
    dock.drop(write_file(name, grey_kernel("gain + frame")));
    dock.wait_for_level(20);
    QCOMPARE(dock.control<QCheckBox>(0).text(), "<b>&&grey.cl");

    write_file(name, grey_kernel("gian + frame"));
    dock.wait_for_summary(0, "^Does not compile; last good build runs$");
    auto& errors = dock.control<QTextEdit>(0);
    QVERIFY2(errors.toPlainText().startsWith("<b>&grey.cl:6:"), qPrintable(errors.toPlainText()));
    QCOMPARE(dock.messages(), QStringList());
    dock.press(Qt::Key_Right);
    dock.wait_for_level(21);
    errors.setFocus();
    errors.selectAll();
    dock.press(Qt::Key_C, Qt::ControlModifier);
    QVERIFY(QApplication::clipboard()->text().contains("gian"));

    dock.press(Qt::Key_E);
    QTRY_VERIFY(dock.messages().join("").contains("<b>&grey.cl:6:"));
    write_file(name, grey_kernel("gain", "10 0"));
    QTRY_VERIFY(dock.messages().join("").contains("<b>&grey.cl:1: a param line is"));
    QCOMPARE(dock.messages().size(), 1);
    QCOMPARE(dock.level(), 21);
    write_file(name, grey_kernel("gain"));
    dock.wait_for_level(10);
    QTRY_COMPARE(dock.messages(), QStringList());
  }

  static void a_kernel_that_the_strategy_cannot_run_says_so() {
    Dock dock("cpu-pbo");
    const int plain = dock.level();
    dock.drop(write_file("other.cu", "extern \"C\" __global__ void filter() {}\n"));
    dock.add("invert");
    dock.wait_for_summary(0, "^Cannot run here; left out$");
    QVERIFY(dock.control<QTextEdit>(0).toPlainText().contains("cuda", Qt::CaseInsensitive));
    dock.wait_for_level(255 - plain);
    dock.wait_for_summary(1, R"(^[\d.]+ ms)");
    dock.press(Qt::Key_F);
    QTRY_VERIFY(
        dock.messages().join("").contains(QRegularExpression("^other.cu is .*; left out$")));
  }

  static void a_full_chain_rejects_more_filters() {
    WindowDriver viewer({.chain = Preset(63, {Filter::parse("invert")})});
    viewer.part<QAction>("Add grayscale").trigger();
    QCOMPARE(viewer.messages(), QStringList());
    viewer.part<QAction>("Add sobel").trigger();
    viewer.drop(write_file("extra.cl", grey_kernel("gain")));
    QCOMPARE(viewer.messages().size(), 2);
    QVERIFY(
        viewer.messages()[1].endsWith("extra.cl: a chain of 65 filters is beyond the limit of 64"));
    QCOMPARE(viewer.window().findChildren<ui::FilterCard*>().size(), 64);
  }
};

const Registered<FilterDockTest> filter_dock_test;

}  // namespace blitlens::test

#include "filter_dock_test.moc"
