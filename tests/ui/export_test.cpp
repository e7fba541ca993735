// Tests File > Export in the real window.
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QTest>

#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

class ExportTest : public QObject {
  Q_OBJECT

  static ui::ExportDialog& open_export(WindowDriver& viewer, const std::filesystem::path& output,
                                       const std::filesystem::path& clip = counting_clip()) {
    viewer.open({clip});
    WindowDriver::wait_until("the index", [&] { return viewer.status().source.index != nullptr; });
    viewer.press(Qt::Key_E, Qt::ControlModifier);
    auto& dialog = viewer.part<ui::ExportDialog>();
    create_directories(output.parent_path());
    part_of<QLineEdit>(dialog, "name").setText(ui::path_to_qt(output));
    return dialog;
  }

  /// Clicks `button`, waits for the export to end, and returns the dialog's final message.
  static QString click_and_wait(ui::ExportDialog& dialog, const QString& button) {
    part_of<QPushButton>(dialog, button).click();
    WindowDriver::wait_until("the export to end", [&] { return !dialog.is_running(); });
    return part_of<QLabel>(dialog, "message").text();
  }

 private slots:
  static void exports_a_range_with_the_viewers_filters() {
    WindowDriver viewer({.chain = {{Filter::parse("invert")}}});
    ui::ExportDialog& dialog = open_export(viewer, scratch_folder() / "range" / "out.mp4");
    QTRY_VERIFY(!viewer.status().is_playing);
    part_of<QComboBox>(dialog, "codec").setCurrentText("FFV1, lossless");
    QVERIFY(!part_of<QComboBox>(dialog, "quality").isEnabled());
    part_of<QLineEdit>(dialog, "from").setText("40");
    part_of<QLineEdit>(dialog, "to").setText("44");
    part_of<QSpinBox>(dialog, "width").setValue(80);
    QVERIFY(click_and_wait(dialog, "start").startsWith("Exported 5 frames of 80x60"));
    QCOMPARE(part_of<QLabel>(dialog, "saved").text(), "Saved out.mkv");
    QVERIFY(part_of<QPushButton>(dialog, "close").isDefault());
    QVERIFY(!part_of<QPushButton>(dialog, "start").isDefault());

    FrameReader reader(scratch_folder() / "range" / "out.mkv", {});
    QCOMPARE(frame_number_from_level(
                 255 - reference::convert(reader.read(4).value_or(Frame{})).at(0, 0)[0]),
             44);
    part_of<QPushButton>(dialog, "close").click();
    QTRY_VERIFY(viewer.status().is_playing);
  }

  static void offers_the_pixel_format_and_display_settings_and_shows_notices() {
    WindowDriver viewer;
    const auto output = scratch_folder() / "shown" / "out.png";
    ui::ExportDialog& dialog = open_export(viewer, output);
    part_of<QLineEdit>(dialog, "from").setText("50");
    part_of<QLineEdit>(dialog, "to").setText("50");
    auto& formats = part_of<QComboBox>(dialog, "pixel format");
    QCOMPARE(formats.findText("yuv420p"), -1);
    formats.setCurrentText("gray");
    part_of<QCheckBox>(dialog, "as displayed").setChecked(true);
    part_of<QComboBox>(dialog, "display range").setCurrentText("9:1");
    QVERIFY(click_and_wait(dialog, "start").contains("not '9:1'"));
    part_of<QComboBox>(dialog, "display range").setCurrentText("0:10");
    QVERIFY(click_and_wait(dialog, "start").startsWith("Exported 1 frame"));
    QCOMPARE(part_of<QLabel>(dialog, "notices").text(), "Note: YUV 4:2:0 is reduced to grey");

    const Frame saved = FrameReader(output, {}).read(0).value_or(Frame{});
    QVERIFY(saved.coding.pixel_format == "gray");
    QCOMPARE(reference::convert(saved).at(0, 0)[0], 255);
  }

  static void exports_a_blurred_region_with_times_a_crop_and_sound() {
    WindowDriver viewer({.chain = {{Filter::parse("gaussian:region=16x16+8+8")}}});
    const auto clip =
        make_clip("export-dialog.mp4", test_source(64, 48, 25) + "-f lavfi -i sine=d=1");
    const auto folder = scratch_folder() / "formats";
    ui::ExportDialog& dialog = open_export(viewer, folder / "out.webm", clip);
    auto& codec = part_of<QComboBox>(dialog, "codec");
    auto& sound = part_of<QCheckBox>(dialog, "sound");
    const auto streams_in = [&](const char* name) {
      return QString::fromStdString(
                 run("ffprobe -v error -show_entries stream=codec_name,width -of csv=p=0 " +
                     quoted(folder / name))
                     .out)
          .simplified();
    };
    QCOMPARE(codec.currentText(), "VP9, for WebM");
    QCOMPARE(part_of<QLabel>(dialog, "filters").text(), "Gaussian in 16x16+8+8");
    part_of<QLineEdit>(dialog, "from").setText("0.2s");
    part_of<QLineEdit>(dialog, "to").setText("soon");
    QVERIFY(click_and_wait(dialog, "start").contains("not 'soon'"));
    part_of<QLineEdit>(dialog, "to").setText("0:00.4");
    QCOMPARE(part_of<QLabel>(dialog, "span").text(), "Frames 5 to 9, from 0:00.200 to 0:00.400");
    part_of<QLineEdit>(dialog, "crop").setText("40x30+31+1");
    QVERIFY(click_and_wait(dialog, "start").contains("outside the 64x48 picture"));
    part_of<QLineEdit>(dialog, "crop").setText("40x30+3+1");
    part_of<QSpinBox>(dialog, "width").setValue(80);
    QVERIFY(click_and_wait(dialog, "start").startsWith("Exported 5 frames of 80x60"));
    QCOMPARE(streams_in("out.webm"), "vp9,80 opus");
    QVERIFY2(dialog.height() <= 680 && dialog.width() <= 1366, "it must fit a laptop's screen");

    sound.click();
    codec.setCurrentText("GIF");
    QVERIFY(!sound.isEnabled());
    click_and_wait(dialog, "start");
    QCOMPARE(streams_in("out.gif"), "gif,80");
    codec.setCurrentText("H.264");
    QVERIFY(sound.isEnabled() && !sound.isChecked());
    click_and_wait(dialog, "start");
    QCOMPARE(streams_in("out.mp4"), "h264,80");
    codec.setCurrentText("JPEG");
    QVERIFY(part_of<QSpinBox>(dialog, "jpeg quality").isVisible());
    click_and_wait(dialog, "start");
    QCOMPARE(streams_in("out-0009.jpg"), "mjpeg,80");
  }

  static void asks_before_replacing_and_never_replaces_the_input() {
    WindowDriver viewer;
    const auto output = write_file("replace/out.mp4", "old");
    ui::ExportDialog& dialog = open_export(viewer, output);
    part_of<QLineEdit>(dialog, "to").setText("2");
    click_and_wait(dialog, "start");
    QVERIFY(part_of<QMessageBox>(dialog).text().contains("exists already"));
    QCOMPARE(read_file(output), "old");
    QVERIFY(click_and_wait(dialog, "replace").startsWith("Exported 3 frames"));
    QCOMPARE(frames_by_ffmpeg(output), 3);

    part_of<QLineEdit>(dialog, "name").setText(ui::path_to_qt(counting_clip()));
    QVERIFY(click_and_wait(dialog, "start").contains("its own input"));
    QVERIFY(part_of<QLabel>(dialog, "saved").isHidden());
    QVERIFY(part_of<QPushButton>(dialog, "start").isDefault());
    part_of<QComboBox>(dialog, "rate").setCurrentText("quick");
    QVERIFY(click_and_wait(dialog, "start").contains("not 'quick'"));
  }

  static void shows_progress_and_leaves_nothing_if_cancelled_or_closed() {
    WindowDriver viewer;
    const auto folder = scratch_folder() / "cancel";
    const QPointer dialog = &open_export(viewer, folder / "out.mp4");
    part_of<QComboBox>(*dialog, "rate").setCurrentText("10000");
    const auto start = [&] {
      part_of<QPushButton>(*dialog, "start").click();
      WindowDriver::wait_until("progress",
                               [&] { return part_of<QProgressBar>(*dialog).value() > 0; });
    };
    start();
    WindowDriver::wait_until("the time left", [&] {
      return part_of<QLabel>(*dialog, "message").text().endsWith(" left");
    });
    QVERIFY(click_and_wait(*dialog, "close").startsWith("Cancelled"));
    QVERIFY(is_empty(folder));

    start();
    dialog->close();
    QTRY_VERIFY(dialog.isNull());
    QVERIFY(is_empty(folder));
  }
};

const Registered<ExportTest> export_test;

}  // namespace blitlens::test

#include "export_test.moc"
