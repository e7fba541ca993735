// Tests the overlay, the race dialog, the diagnostics and the Device menu in the real window.
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QSpinBox>
#include <QTest>

#include "core/doctor/json.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/race/race_dialog.hpp"
#include "ui/race/ranking_chart.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

class DiagnosisTest : public QObject {
  Q_OBJECT

  static void save_race(WindowDriver& viewer, const QString& suffix, const std::string& name) {
    viewer.part<QAction>(suffix).trigger();
    viewer.choose_file(scratch_folder() / name);
  }

 private slots:
  static void the_overlay_shows_every_copy_and_a_gauge_per_host_transfer() {
    WindowDriver viewer;
    viewer.open({counting_clip()});
    for (const Strategy* strategy : viewer.working_strategies()) {
      viewer.switch_to(*strategy);
      WindowDriver::wait_until("a conclusion",
                               [&] { return viewer.overlay().conclusion.contains(" limit"); });
      const ui::OverlayReport report = viewer.overlay();
      const auto copies = std::ranges::count_if(
          report.rows, [](const auto& row) { return row.cells[1].contains("→"); });
      const auto edges = std::ranges::count_if(
          report.transfer_graph, [](const TransferNode& node) { return node.copy.has_value(); });
      const auto host_transfers = std::ranges::count_if(
          report.transfer_graph,
          [](const TransferNode& node) { return node.copy && node.copy->stage.crosses_host(); });
      QCOMPARE(edges, copies);
      QCOMPARE(std::ssize(report.gauges), host_transfers);
      QCOMPARE(report.transfer_summary.startsWith("direct"), copies == 0);
      QCOMPARE(report.history.back().change, strategy->id);
    }
  }

  static void the_overlay_has_two_pages_and_stays_within_the_picture() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 0, true});
    viewer.overlay();
    auto& overlay = viewer.part<ui::Overlay>();
    const int full_height = overlay.height();
    QCOMPARE(overlay.page(), ui::Overlay::Page::full);
    viewer.press(Qt::Key_D);
    QCOMPARE(overlay.page(), ui::Overlay::Page::compact);
    QVERIFY(overlay.height() < full_height);

    viewer.press(Qt::Key_D);
    viewer.window().resize(viewer.window().minimumSizeHint());
    QTRY_VERIFY(overlay.parentWidget()->height() < full_height);
    QTRY_VERIFY(overlay.parentWidget()->rect().contains(overlay.geometry()));
  }

  static void overlap_can_be_turned_off_and_the_graph_marks_it() {
    WindowDriver viewer;
    viewer.open({counting_clip()});
    viewer.press(Qt::Key_O);
    QTRY_VERIFY(viewer.overlay().source.endsWith("overlap is off"));
    QTRY_COMPARE(viewer.overlay().history.back().change, "overlap");
    viewer.play_frames(3);
  }

  static void a_race_can_be_cancelled_rerun_saved_and_applied() {
    WindowDriver viewer;
    viewer.open({make_clip("<b>short.mp4", test_source(160, 90, 12) + "-c:v libx264")});
    const std::size_t working = viewer.working_strategies().size();
    viewer.press(Qt::Key_R);
    auto& dialog = viewer.part<ui::RaceDialog>();
    const auto wait_for_end = [&] {
      WindowDriver::wait_until("the race to end", [&] { return !dialog.is_running(); });
    };
    QVERIFY(dialog.is_running());
    viewer.part<QPushButton>("start").click();
    wait_for_end();
    QCOMPARE(viewer.part<QLabel>("message").text(), "Cancelled.");
    QVERIFY(!viewer.part<QPushButton>("use").isEnabled());
    QTRY_VERIFY(!viewer.status().is_playing);

    dialog.findChild<QSpinBox*>()->setValue(1);
    viewer.part<QPushButton>("start").click();
    wait_for_end();
    QVERIFY(dialog.report() != nullptr);
    QCOMPARE(dialog.report()->ranking.size(), working);

    save_race(viewer, "json", "r");
    save_race(viewer, "csv", "r.csv");
    save_race(viewer, "png", "r.png");
    QVERIFY(Json::parse(read_file(scratch_folder() / "r.json")).at("source").at("file") ==
            "<b>short.mp4");
    QCOMPARE(std::ranges::count(read_file(scratch_folder() / "r.csv"), '\n'),
             std::ssize(strategies()) + 1);
    auto& chart = viewer.part<ui::RankingChart>();
    QVERIFY(QImage(ui::path_to_qt(scratch_folder() / "r.png")).height() >=
            chart.geometry().bottom());

    const Strategy* last = dialog.report()->ranking.back().strategy;
    for (std::size_t i = 0; i < working; ++i) {
      QTest::keyClick(&chart, Qt::Key_Down);
    }
    viewer.part<QPushButton>("use").click();
    WindowDriver::wait_until("the slowest strategy",
                             [&] { return viewer.shown().strategy == last; });
    viewer.play_frames(2);
  }

  static void the_window_closes_in_mid_race() {
    QPointer<ui::RaceDialog> dialog;
    {
      WindowDriver viewer;
      viewer.open({counting_clip()});
      viewer.press(Qt::Key_R);
      dialog = &viewer.part<ui::RaceDialog>();
      WindowDriver::wait_until("the first round", [&] {
        return viewer.part<QLabel>("message").text().startsWith("round");
      });
    }
    QVERIFY(dialog.isNull());
  }

  static void copy_puts_the_whole_diagnosis_on_the_clipboard() {
    WindowDriver viewer;
    viewer.part<QAction>("Diagnostics").trigger();
    viewer.working_strategies();
    viewer.part<QPushButton>("copy").click();
    const QString copied = QApplication::clipboard()->text();
    QCOMPARE(copied, ui::to_qt(to_text(viewer.window().capability_probe().diagnosis())));
    QVERIFY(copied.contains("OpenGL\n  renderer") && copied.contains("opencl-texture"));
  }

  static void switching_device_keeps_the_current_frame() {
    WindowDriver viewer;
    viewer.open({counting_clip(), 42, true});
    const auto working = viewer.working_strategies();
    const Strategy* opencl = find_strategy("opencl-pinned");
    if (std::ranges::count(working, opencl) == 0) {
      QSKIP("there is no OpenCL device");
    }
    viewer.switch_to(*opencl);
    const Generation before = viewer.shown().generation;
    viewer.part<QAction>("opencl:0").trigger();
    WindowDriver::wait_until("the other device", [&] {
      return viewer.shown().generation > before && !viewer.status().is_opening;
    });
    QCOMPARE(viewer.status().devices.opencl, 0);
    QCOMPARE(viewer.shown().strategy, opencl);
    QCOMPARE(frame_number_from_level(viewer.level()), 42);
    QCOMPARE(viewer.working_strategies(), working);
    QVERIFY(viewer.part<QAction>("opencl:0").isChecked());
    QCOMPARE(viewer.messages(), QStringList());
  }
};

std::unique_ptr<QObject> make_diagnosis_test() {
  return std::make_unique<DiagnosisTest>();
}

}  // namespace blitlens::test

#include "diagnosis_test.moc"
