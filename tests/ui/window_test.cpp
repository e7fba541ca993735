// Drives the real window. Each frame of the counting clip encodes its own number, so the tests
// check the pixels on screen rather than trusting the player's status.
#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QRegularExpression>
#include <QSettings>
#include <QSlider>
#include <QSpinBox>
#include <QTest>
#include <QWindow>

#include "tests/support/clips.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/settings/recent_files.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

class WindowTest : public QObject {
  Q_OBJECT

 private slots:
  static void plays_the_demo_clip() {
    WindowDriver viewer;
    viewer.open({ui::demo_clip()});
    const QImage before = viewer.picture();
    viewer.play_frames(10);
    QVERIFY(viewer.picture() != before);
    QCOMPARE(viewer.window().windowTitle(), "Demo clip — Blitlens");
    QVERIFY(viewer.messages().isEmpty());
  }

  static void keys_step_jump_and_play() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 20, true});
    viewer.wait_for_frame(20);
    for (const auto& [key, number] : {std::pair(Qt::Key_Left, 19),
                                      {Qt::Key_Comma, 18},
                                      {Qt::Key_Right, 19},
                                      {Qt::Key_Period, 20},
                                      {Qt::Key_End, 99},
                                      {Qt::Key_Home, 0},
                                      {Qt::Key_Right, 1}}) {
      viewer.press(key);
      viewer.wait_for_frame(number);
    }
    QTRY_COMPARE(viewer.part<QLineEdit>("frame").text(), "1");
    QTRY_COMPARE(viewer.part<QLabel>("last frame").text(), "/ 99");
    QCOMPARE(viewer.part<QLabel>("time readout").text(), "0:00.040");
    QCOMPARE(viewer.part<QLabel>("length").text(), "/ 0:04.000");

    viewer.press(Qt::Key_Space);
    viewer.play_frames(3);
    viewer.press(Qt::Key_Space);
    QTRY_VERIFY(!viewer.status().is_playing);
  }

  static void the_timeline_seeks_where_it_is_clicked() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 0, true});
    auto& slider = viewer.part<QSlider>("timeline");
    QTRY_COMPARE(slider.maximum(), 99);
    QTest::mouseClick(&slider, Qt::LeftButton, {}, slider.rect().center());
    QTRY_VERIFY(std::abs(frame_number_from_level(viewer.level()) - 50) <= 1);
    QVERIFY(!viewer.status().is_playing);
  }

  static void keys_toggle_overlay_full_screen_and_help() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 0, true});
    viewer.press(Qt::Key_I);
    QVERIFY(!viewer.part<ui::Overlay>().isVisible());
    viewer.press(Qt::Key_F);
    QVERIFY(viewer.window().isFullScreen() && !viewer.window().menuBar()->isVisible());
    viewer.press(Qt::Key_I);
    QVERIFY(viewer.part<ui::Overlay>().isVisible());
    viewer.press(Qt::Key_Escape);
    QVERIFY(!viewer.window().isFullScreen() && viewer.window().menuBar()->isVisible());
    viewer.press(Qt::Key_Question);
    QVERIFY(viewer.part<QDialog>("keys").isVisible());
  }

  static void switches_strategy_while_paused() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 42, true});
    for (const Strategy* strategy : viewer.working_strategies()) {
      viewer.switch_to(*strategy);
      viewer.wait_for_frame(42);
      QCOMPARE(viewer.overlay().strategy, ui::to_qt(strategy->id));
    }
  }

  static void switches_strategy_while_playing_with_no_wrong_frame() {
    WindowDriver viewer;
    viewer.open({counting_clip()});
    const auto working = viewer.working_strategies();
    FrameNumber previous = viewer.shown().presentation.number;
    QStringList faults;
    QTimer watcher;
    connect(&watcher, &QTimer::timeout, &watcher, [&] {
      const int counted = frame_number_from_level(viewer.level());
      const FrameNumber number = viewer.shown().presentation.number;
      if (counted != number || (number - previous + 100) % 100 > 50) {
        faults.append(QString("%1 shown as %2, after %3").arg(counted).arg(number).arg(previous));
      }
      previous = number;
    });
    watcher.start(5);
    for (int round = 0; round < 2; ++round) {
      for (const Strategy* strategy : working) {
        viewer.switch_to(*strategy);
        viewer.play_frames(5);
      }
    }
    QCOMPARE(faults, QStringList());
    QCOMPARE(viewer.messages(), QStringList());
  }

  static void an_unavailable_strategy_falls_back_and_says_why() {
    const Strategy* failing = nullptr;
    {
      WindowDriver viewer;
      const auto working = viewer.working_strategies();
      for (const Strategy& strategy : strategies()) {
        failing = std::ranges::count(working, &strategy) == 0 ? &strategy : failing;
      }
    }
    if (failing == nullptr) {
      QSKIP("every strategy works here");
    }
    WindowDriver viewer({.strategy = failing});
    viewer.window().open({counting_clip(), 7, true});
    viewer.wait_for_frame(7);
    viewer.working_strategies();
    const QString id = ui::to_qt(failing->id);
    QCOMPARE(viewer.messages().size(), 1);
    QVERIFY(viewer.messages()[0].startsWith(id + " is unavailable: "));
    QVERIFY(viewer.messages()[0].endsWith(ui::to_qt(viewer.shown().strategy->id) + " instead."));
    QVERIFY(viewer.part<QAction>(id).text().startsWith(id + " — "));

    viewer.press_key_of(*failing);
    QVERIFY(viewer.messages().back().contains("Fix: "));
  }

  static void shows_a_rotated_picture_upright_with_its_aspect_ratio() {
    const auto stored =
        make_clip("corner.mov",
                  "-f lavfi -i color=blue:s=200x100,format=rgb24,drawbox=w=100:h=50:c=red:t=fill "
                  "-frames:v 1 -c:v png");
    WindowDriver viewer;
    viewer.open({rotated_clip("turned.mov", stored, 90)});
    const QImage picture = viewer.picture();
    const auto colour_at = [&](double right, double down) {  // from the centre, in heights
      return picture.pixelColor(picture.rect().center() +
                                (QPointF(right, down) * picture.height()).toPoint());
    };
    QVERIFY(colour_at(-0.2, 0.45).red() > 250);  // anticlockwise, so the top left is now below
    QVERIFY(colour_at(0.2, 0.45).blue() > 250);
    QVERIFY(colour_at(-0.2, -0.45).blue() > 250);
    QVERIFY(colour_at(-0.3, 0.45).value() < 30);  // beside the picture
  }

  static void a_bad_file_gives_one_message_and_the_viewer_keeps_working() {
    run("touch '<b>empty.mp4'; echo words > notes.txt");
    WindowDriver viewer;
    for (const char* name : {"absent.mp4", "<b>empty.mp4", "notes.txt"}) {
      viewer.open({scratch_folder() / name});
      QCOMPARE(viewer.messages().size(), 1);
      QVERIFY(viewer.messages()[0].contains(name + QString(": ")));
    }
    viewer.open({counting_clip(), 5, true});
    viewer.open({scratch_folder() / "absent.mp4"});
    viewer.press(Qt::Key_Right);
    viewer.wait_for_frame(6);
    QVERIFY(!ui::RecentFiles::paths().join("").contains("absent"));
  }

  static void opens_a_dropped_file_and_remembers_it() {
    const auto clip = scratch_folder() / "dropped, é & co.mp4";
    std::filesystem::copy_file(counting_clip(), clip);
    {
      WindowDriver viewer;
      viewer.drop(clip);
      viewer.play_frames(2);
    }
    WindowDriver later;
    later.part<ui::RecentFiles>().actions().at(0)->trigger();
    later.play_frames(2);
    QCOMPARE(later.window().windowTitle(), "dropped, é & co.mp4 — Blitlens");
    QCOMPARE(QSettings().value("version").toInt(), 1);
  }

  static void file_names_are_never_interpreted_as_markup() {
    const std::string name = "<h1>a&b[*]%1";
    WindowDriver viewer(
        {.chain = {{Filter::parse("kernel:file=" +
                                  write_file(name + ".cl", "// param <i>g 1 0 2").string())}}});
    viewer.open({write_file(name + ".mp4", read_file(counting_clip())), 0, true});
    QTRY_COMPARE(viewer.window().windowHandle()->title(), ui::to_qt(name + ".mp4 — Blitlens"));
    viewer.open({scratch_folder() / (name + ".mkv")});
    viewer.press(Qt::Key_E, Qt::ControlModifier);
    int labels = 0;
    for (const QWidget* widget : viewer.window().findChildren<QWidget*>()) {
      QVERIFY2(!widget->toolTip().contains(QRegularExpression("<h1>|<i>g")),
               qPrintable(widget->toolTip()));
      if (const auto* label = qobject_cast<const QLabel*>(widget);
          label != nullptr && label->text().contains(QRegularExpression("<h1>|<i>g"))) {
        QCOMPARE(label->textFormat(), Qt::PlainText);
        ++labels;
      }
    }
    QVERIFY(labels >= 3);  // the notice, the param and the export's filters
  }

  static void the_overlay_names_the_decoder_even_with_sixteen_references() {
    WindowDriver viewer;
    viewer.open({make_clip("refs.mp4", test_source(320, 240, 40) + "-x264-params ref=16")});
    viewer.play_frames(20);
    const bool is_nvdec = viewer.status().source.decoder.is_nvdec;
    QVERIFY(is_nvdec || !is_required("nvdec"));
    QVERIFY(viewer.overlay().decoder.contains("in software") != is_nvdec);
    QCOMPARE(viewer.messages(), QStringList());
  }

  /// This test is also run under a German locale.
  static void numbers_have_a_decimal_point() {
    WindowDriver viewer({.chain = {{Filter::parse("gaussian:sigma=2.25")}}});
    auto& sigma = viewer.part<QDoubleSpinBox>("gaussian sigma");
    QCOMPARE(sigma.text(), "2.25");
    sigma.selectAll();
    QTest::keyClicks(&sigma, "1.5");
    QTest::keyClick(&sigma, Qt::Key_Return);
    QCOMPARE(sigma.value(), 1.5);
    sigma.selectAll();
    QTest::keyClicks(&sigma, "2,5");
    QTest::keyClick(&sigma, Qt::Key_Return);
    QCOMPARE(sigma.value(), 2.5);
  }

  static void opens_a_folder_of_images_by_menu_or_drop() {
    run("mkdir -p left right");
    for (const std::string name : {"left/%06d_10.png", "left/%06d_11.png", "right/%d.png"}) {
      make_clip(name, "-i " + quoted(counting_clip()) + " -frames:v 3");
    }
    WindowDriver viewer;
    viewer.part<QAction>("Open Folder of Images…").trigger();
    viewer.choose_file(scratch_folder() / "left");
    viewer.wait_for_message("[000001]_10.png");
    viewer.press(Qt::Key_Right);  // stepping also pauses
    viewer.press(Qt::Key_End);
    viewer.wait_for_frame(2);
    viewer.drop(scratch_folder() / "right/");
    QTRY_COMPARE(viewer.window().windowTitle(), "right — Blitlens");
    QCOMPARE(ui::RecentFiles::paths().value(1), ui::path_to_qt(scratch_folder() / "left"));
  }

  static void keeps_the_frame_when_moved_to_another_window() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 33, true});
    QWidget other;
    auto& screen = viewer.part<ui::Screen>();
    QWidget* home = screen.parentWidget();
    screen.setParent(&other);
    other.show();
    QVERIFY(QTest::qWaitForWindowExposed(&other));
    const QImage picture = screen.grabFramebuffer();
    screen.setParent(home);
    QCOMPARE(frame_number_from_level(picture.pixelColor(picture.rect().center()).red()), 33);
  }

  static void does_nothing_while_paused() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 0, true});
    viewer.working_strategies();
    viewer.overlay();
    QTest::qWait(1000);
    int events = 0;
    connect(&viewer.part<ui::Screen>(), &QOpenGLWidget::frameSwapped, &viewer.window(),
            [&] { ++events; });
    QTest::qWait(1000);
    QCOMPARE(events, 0);
  }

  /// Plays each file in BLITLENS_TEST_MEDIA with a 31x31 blur, on auto and then on every strategy.
  static void plays_external_media() {
    if (external_media().empty()) {
      QSKIP("BLITLENS_TEST_MEDIA is not set");
    }
    WindowDriver viewer({.chain = {{Filter::parse("gaussian:size=31")}}});
    const auto working = viewer.working_strategies();
    int without_host_bytes = 0;
    for (const auto& file : external_media()) {
      const int frames = frames_by_ffmpeg(file);
      viewer.press(Qt::Key_0);
      viewer.open({file});
      QVERIFY2(viewer.messages().isEmpty() == (frames > 0), file.c_str());
      if (frames == 0) {
        continue;
      }
      viewer.play_frames(std::min(frames - 1, 10));
      const ui::OverlayReport report = viewer.overlay();
      qInfo().noquote() << file.filename().c_str() << '|' << report.strategy << '|'
                        << report.decoder << '|' << report.host_bytes << "across the host";
      if (viewer.status().source.decoder.is_nvdec && report.strategy == "cuda-texture") {
        QCOMPARE(report.host_bytes, "0 B");
        ++without_host_bytes;
      } else {
        QVERIFY(!report.transfer_summary.startsWith("direct"));
      }
      for (const Strategy* strategy : working) {
        viewer.switch_to(*strategy);
        viewer.play_frames(std::min(frames - 1, 2));
        QCOMPARE(viewer.messages(), QStringList());
      }
    }
    QVERIFY(without_host_bytes > 0 || !is_required("nvdec") || !is_required("cuda-texture"));
  }
};

const Registered<WindowTest> window_test;

}  // namespace blitlens::test

#include "window_test.moc"
