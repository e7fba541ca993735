// Tests the overlay, the race dialog, the diagnostics and the Device menu in the real window.
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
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
#include "ui/timings/timings_panel.hpp"
#include "ui/widget/frame_graph.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::test {

class DiagnosisTest : public QObject {
  Q_OBJECT

  static void save_race(WindowDriver& viewer, const QString& suffix, const std::string& name) {
    viewer.part<QAction>(suffix).trigger();
    viewer.choose_file(scratch_folder() / name);
  }

  static double area_of(const QRectF& rect) { return rect.width() * rect.height(); }

  static QRect area_in_window(const QWidget& widget) {
    return {widget.mapTo(widget.window(), QPoint()), widget.size()};
  }

  static QString text_of(const ui::ReportStrip& strip) {
    QString text;
    for (const ui::ReportStrip::Word& word : strip.words) {
      text += word.text;
    }
    return text;
  }

  /// A report with the longest name and path that a strategy has.
  static ui::OverlayReport busy_report() {
    using enum MemoryDomain;
    return {.strategy = "opencl-pageable",
            .rate = "59.9 fps",
            .dropped = "1234 dropped",
            .transfer_graph = {{device}, {host}, {device}, {host}, {gl}},
            .frame_time = TimeDistribution{std::chrono::microseconds(12'300)},
            .host_bytes = "91.2 MB"};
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
      // A shader's read in place has no time of its own, and so no rate to show.
      const auto host_transfers =
          std::ranges::count_if(report.transfer_graph, [](const TransferNode& node) {
            return node.copy && node.copy->stage.crosses_host() &&
                   node.copy->stage.name != "read in place";
          });
      QCOMPARE(edges, copies);
      QCOMPARE(std::ssize(report.gauges), host_transfers);
      QCOMPARE(report.transfer_summary.startsWith("direct"), copies == 0);
      QCOMPARE(report.history.back().change, strategy->id);
      for (const ui::OverlayReport::Gauge& gauge : report.gauges) {
        QVERIFY(gauge.use.of_peak() <= 1 && gauge.use.of_link() <= 1);
      }
      // Unless it is about frames that were never shown, the verdict quotes the total above it.
      const QString total = report.totals().at(1).figure.section(',', 0, 0);
      QVERIFY2(report.conclusion.contains(total) || report.conclusion.contains("never shown"),
               qUtf8Printable(report.conclusion));
    }
  }

  static void the_strip_covers_at_most_a_tenth_of_any_picture() {
    const ui::OverlayReport report = busy_report();
    const auto check = [&](QSize room, QSizeF shape, double zoom) {
      QRectF picture({}, shape.scaled(room, Qt::KeepAspectRatio) * zoom);
      picture.moveCenter(QRectF({}, room).center());
      picture &= QRectF({}, room);
      ui::ReportStrip strip = ui::lay_out_strip(report, room, {&picture, 1});
      const double covered = area_of(picture & strip.geometry) / area_of(picture);
      if (covered > 0.1 || (!strip.words.empty() && !QRect({}, room).contains(strip.geometry))) {
        throw Error("the strip is misplaced in {}x{}", room.width(), room.height());
      }
      return std::pair(text_of(strip), covered);
    };
    for (const QSize room :
         {QSize(60, 40), {200, 120}, {420, 290}, {683, 300}, {1366, 620}, {300, 900}}) {
      for (const QSizeF shape : {QSizeF(16, 9), {9, 16}, {1, 1}, {40, 1}, {1, 40}}) {
        for (const double zoom : {0.1, 0.5, 1.0, 8.0}) {
          const QString text = check(room, shape, zoom).first;
          QVERIFY(room.width() < 200 || text.contains("12.3 ms"));
          QVERIFY2(room.width() < 683 || (text.contains("device → host → device → host → GL") &&
                                          text.contains("91.2 MB") && text.contains("59.9 fps") &&
                                          text.startsWith("opencl-pageable")),
                   qUtf8Printable(text));
        }
      }
    }
    // The bars above and beside a picture are used where they are large enough.
    QCOMPARE(check({1000, 700}, {16, 9}, 1).second, 0);
    QCOMPARE(check({1366, 620}, {9, 16}, 1).second, 0);
  }

  static void the_strip_comes_first_and_the_rest_is_one_key_away() {
    WindowDriver viewer;
    viewer.window().resize(1200, 720);
    viewer.open({counting_clip(), 0, true});
    const ui::OverlayReport report = viewer.overlay();
    auto& overlay = viewer.part<ui::Overlay>();
    auto& screen = viewer.part<ui::Screen>();
    const auto share_covered = [&] {
      const auto [x, y, size] =
          screen.placement_at({}).value_or(Placement({1, 1}, {}, {.size = {1, 1}}, {})).covered();
      const double scale = screen.devicePixelRatioF();
      const QRectF picture(QPointF(x, y) / scale, QSizeF(size.width, size.height) / scale);
      return area_of(picture & overlay.geometry()) / area_of(picture);
    };
    QVERIFY(overlay.isVisible());
    QCOMPARE(overlay.page(), ui::Overlay::Page::strip);
    for (const QString& field :
         {report.strategy, QString("→ GL"), QString(" ms"), report.host_bytes, QString("paused")}) {
      QVERIFY2(text_of(overlay.strip()).contains(field), qUtf8Printable(field));
    }
    QVERIFY(share_covered() <= 0.1);

    // The panel stays up to date while the overlay is off, and Shift+I brings the overlay back.
    viewer.press(Qt::Key_I);
    viewer.press(Qt::Key_D);
    auto& page = viewer.part<QWidget>("timings page");
    QTRY_VERIFY(page.isVisible() && !overlay.isVisible());
    QVERIFY(!area_in_window(viewer.part<ui::TimingsPanel>()).intersects(area_in_window(screen)));
    QCOMPARE(page.accessibleDescription(), "Play the video to find the bottleneck.");
    viewer.press(Qt::Key_Space);
    WindowDriver::wait_until("a verdict",
                             [&] { return page.accessibleDescription().contains(" limit"); });
    QVERIFY(page.width() <= page.parentWidget()->width());
    viewer.press(Qt::Key_D);
    viewer.press(Qt::Key_I, Qt::ShiftModifier);
    QVERIFY(overlay.isVisible() && !page.isVisible());
    QTRY_COMPARE(overlay.page(), ui::Overlay::Page::full);

    const int full_height = overlay.height();
    viewer.window().resize(viewer.window().minimumSizeHint());
    QTRY_VERIFY(screen.height() < full_height);
    QVERIFY(screen.rect().contains(overlay.geometry()));
    viewer.press(Qt::Key_I, Qt::ShiftModifier);
    QCOMPARE(overlay.page(), ui::Overlay::Page::strip);
    QVERIFY(share_covered() <= 0.1);
  }

  static void the_decoder_and_the_verdict_give_reasons_that_apply_to_a_still_image() {
    WindowDriver viewer;
    viewer.open({make_clip("one.png", test_source(64, 48, 1))});
    QCOMPARE(viewer.overlay().decoder, "png in software: NVDEC is not used for png");
    QTRY_VERIFY(viewer.overlay().conclusion.startsWith("A still image"));
  }

  static void a_colour_means_the_same_in_the_overlay_and_the_race() {
    for (const Stage& stage :
         {Stage::copy("x", Memory::pinned, Memory::cuda, 1),
          Stage::copy("x", Memory::cuda, Memory::host, 1),
          Stage::copy("x", Memory::host, Memory::gl, 1),
          Stage::copy("x", Memory::gl, Memory::gl, 1),
          Stage::copy("x", Memory::host, Memory::pinned, 1), Stage::kernel("x", Memory::cuda, 1)}) {
      Statistics statistics(1);
      statistics.add({1, {{stage, std::chrono::milliseconds(1)}}, std::chrono::milliseconds(1)});
      const Summary summary = statistics.summary();
      ui::OverlayReport report;
      ui::add_statistics(report, 1, summary, {}, TransferKind::through_host);
      const QColor in_table = report.rows.at(0).colour;
      QCOMPARE(in_table == ui::theme::warning, stage.crosses_host());

      const auto race = std::make_shared<RaceReport>();
      race->ranking.push_back({.strategy = find_strategy("cpu-pbo"),
                               .frame_time = summary.frame_time.value_or(TimeDistribution{}),
                               .statistics = summary});
      ui::RankingChart chart;
      chart.show_report(race);
      const int digit = chart.fontMetrics().horizontalAdvance('0');
      chart.resize(140 * digit, chart.height());
      const QImage bars = chart.grab().toImage().scaled(chart.size());
      QCOMPARE(bars.pixelColor(35 * digit, chart.height() * 5 / 6), in_table);

      QImage graph(2400, 100, QImage::Format_RGB32);
      QPainter painter(&graph);
      ui::draw_frame_graph(painter, graph.rect(), summary.history);
      QCOMPARE(graph.pixelColor(2396, 65), in_table);
    }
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
    QVERIFY(viewer.label_text("conclusion").startsWith("Too close to call from one round"));
    QVERIFY(dialog.width() <= 1346 && dialog.height() <= 718);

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
    QCOMPARE(viewer.part<QPushButton>("use").text(), "&Use " + ui::to_qt(last->id));
    const Duration race_time = dialog.report()->ranking.back().frame_time.median;
    viewer.part<QPushButton>("use").click();
    WindowDriver::wait_until("the slowest strategy",
                             [&] { return viewer.shown().strategy == last; });
    viewer.play_frames(2);

    // The overlay sets the race's figure beside its own, for as long as they are comparable.
    const ui::OverlayReport report = viewer.overlay();
    QVERIFY(report.race_time == race_time);
    QVERIFY(report.totals().at(3).label.contains("difference"));
    viewer.press(Qt::Key_O);
    QTRY_VERIFY(!viewer.overlay().race_time);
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

const Registered<DiagnosisTest> diagnosis_test;

}  // namespace blitlens::test

#include "diagnosis_test.moc"
