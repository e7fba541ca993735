// Tests the settings that the window saves between runs.
#include <QAction>
#include <QCheckBox>
#include <QDockWidget>
#include <QSettings>
#include <QSpinBox>
#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/file_size_limit.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/released_settings.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/settings/recent_files.hpp"
#include "ui/settings/settings_file.hpp"

namespace blitlens::test {

class SettingsTest : public QObject {
  Q_OBJECT

  static Filter opencl_kernel(const std::string& name) {
    return Filter::parse("kernel:file=" + write_file(name, "// param gain 1 0 4\n").string());
  }

  static void save_settings_and_close(WindowDriver& viewer) {
    viewer.press(Qt::Key_P);
    WindowDriver::wait_until("the settings", [] { return QSettings().contains("inspector"); });
    viewer.window().close();
  }

 private slots:
  static void init() { QSettings().clear(); }

  static void restores_the_window_state() {
    {
      WindowDriver viewer(ui::load_preferences());
      viewer.window().resize(1111, 600);
      viewer.window().addDockWidget(Qt::LeftDockWidgetArea, &viewer.part<QDockWidget>("Filters"));
      for (const Qt::Key key : {Qt::Key_I, Qt::Key_P, Qt::Key_W, Qt::Key_S, Qt::Key_M, Qt::Key_1}) {
        viewer.press(key);
      }
      viewer.part<QAction>("Add invert").trigger();
      viewer.part<QAction>("Add gaussian").trigger();
      viewer.part<QCheckBox>("invert").click();
      viewer.part<QDoubleSpinBox>("gaussian sigma").setValue(1.5);
      viewer.part<QAction>("Cache: 256 MiB").trigger();
      auto& filters = viewer.part<QDockWidget>("Filters");
      QCoreApplication::processEvents();
      viewer.window().resizeDocks({&filters}, {444}, Qt::Horizontal);
      QTRY_COMPARE(filters.width(), 444);
      viewer.window().close();
    }
    WindowDriver later(ui::load_preferences());
    later.open({counting_clip(), 0, true});
    QCOMPARE(later.window().size(), QSize(1111, 600));
    QCOMPARE(later.window().dockWidgetArea(&later.part<QDockWidget>("Filters")),
             Qt::LeftDockWidgetArea);
    QCOMPARE(later.part<QDockWidget>("Filters").geometry().right(),
             443);  // and still the front tab
    QVERIFY(later.part<QDockWidget>("Inspector").isVisible() &&
            !later.part<ui::Overlay>().isVisible());
    QCOMPARE(later.part<ui::Screen>().view_settings().comparison, Comparison::wipe);
    QVERIFY(!later.part<ui::Screen>().is_scale_visible());
    QVERIFY(later.part<ui::Screen>().display() == DisplaySettings{});
    QCOMPARE(later.shown().strategy->id, "cpu-upload");
    QCOMPARE(later.status().source.cache.limit, 256 * ui::mebibyte);
    QCOMPARE(ui::load_preferences().chain,
             Preset({{Filter::parse("invert"), false}, {Filter::parse("gaussian:sigma=1.5")}}));
    QCOMPARE(QSettings().value("version").toInt(), 1);
  }

  static void opens_the_settings_of_the_first_release_whole() {
    write_file(QSettings().fileName().toStdString(), released_settings);
    const ui::Preferences preferences = ui::load_preferences();
    QCOMPARE(preferences.chain, Preset({{Filter::parse("invert")},
                                        {Filter::parse("gaussian:size=9,sigma=2"), false}}));
    QCOMPARE(ui::RecentFiles::paths(), {"/videos/clip.mov"});
    WindowDriver viewer(preferences);
    viewer.open({counting_clip(), 0, true});
    QCOMPARE(viewer.messages(), {});
    QCOMPARE(viewer.shown().strategy->id, "cpu-upload");
    QCOMPARE(viewer.status().source.cache.limit, 512 * ui::mebibyte);
    QCOMPARE(viewer.window().size(), QSize(1280, 720));
    QVERIFY(viewer.part<ui::Overlay>().isVisible() &&
            !viewer.part<QAction>("Full Overlay").isChecked());
    auto& inspector = viewer.part<QDockWidget>("Inspector");
    auto& filters = viewer.part<QDockWidget>("Filters");
    QVERIFY(inspector.isVisible() && filters.isVisible());
    QCOMPARE(viewer.window().dockWidgetArea(&inspector), Qt::LeftDockWidgetArea);
    QCOMPARE(viewer.window().dockWidgetArea(&filters), Qt::RightDockWidgetArea);
    // The panels that this layout does not know stay closed, and open as tabs.
    QVERIFY(!viewer.part<QDockWidget>("Timings").isVisible());
    viewer.press(Qt::Key_D);
    QVERIFY(viewer.window().tabifiedDockWidgets(&filters).contains(
        &viewer.part<QDockWidget>("Timings")));

    write_file(QSettings().fileName().toStdString(),
               "[General]\nversion=1\noverlay_details=true\n");
    QVERIFY(WindowDriver(ui::load_preferences()).part<QAction>("Full Overlay").isChecked());
  }

  static void a_malformed_region_drops_its_filter() {
    QSettings().setValue("filters", QStringList{"invert:region=8x8+", "sobel:region=8x8+1+2"});
    const ui::Preferences preferences = ui::load_preferences();
    QCOMPARE(preferences.chain, Preset({{Filter::parse("sobel:region=8x8+1+2")}}));
    QCOMPARE(preferences.warnings.size(), 1);
  }

  static void reads_settings_that_an_editor_saved_with_a_byte_order_mark_and_crlf() {
    write_file(QSettings().fileName().toStdString(),
               "\xef\xbb\xbf[General]\r\nversion=1\r\ncache_mib = 64\r\nfilters=sobel, invert\r\n");
    const ui::Preferences preferences = ui::load_preferences();
    QCOMPARE(preferences.cache_bytes, 64 * ui::mebibyte);
    QCOMPARE(preferences.chain.size(), 2);
  }

  static void reads_hand_edited_settings() {
    write_file(
        QSettings().fileName().toStdString(),
        "[general]\nStrategy = CPU-PBO\nOverlay=No\ninspector=TRUE\ncomparison=Side by Side\n"
        "filters=Invert, Off gaussian:size=9, sigma=2\n");
    ui::store_setting("overlay", true);
    const ui::Preferences preferences = ui::load_preferences();
    QCOMPARE(preferences.warnings, {});
    QCOMPARE(preferences.strategy, find_strategy("cpu-pbo"));
    QVERIFY(preferences.shows_overlay && preferences.shows_inspector);
    QCOMPARE(preferences.view_settings.comparison, Comparison::side_by_side);
    QCOMPARE(preferences.chain, Preset({{Filter::parse("invert")},
                                        {Filter::parse("gaussian:size=9,sigma=2"), false}}));
  }

  static void survives_a_full_disk_and_stores_the_change_once_there_is_room() {
    const std::string name = QSettings().fileName().toStdString();
    write_file(name, "[General]\nversion=1\ncache_mib=64\n");
    WindowDriver viewer(ui::load_preferences());
    viewer.working_strategies();  // wait until the drivers have written their caches
    const std::string old = read_file(name);
    {
      const FileSizeLimit full_disk(8);
      viewer.press(Qt::Key_P);
      viewer.wait_for_message("Blitlens.conf: cannot be written: File too large");
    }
    QCOMPARE(read_file(name), old);
    viewer.window().close();
    QVERIFY(ui::load_preferences().shows_inspector);
    QCOMPARE(ui::load_preferences().cache_bytes, 64 * ui::mebibyte);
  }

  static void stores_any_text_and_keeps_the_other_lines() {
    const std::string name = QSettings().fileName().toStdString();
    write_file(name,
               "; mine\r\n[General]\r\ntext = old\r\nunknown=1\r\n[Other]\r\ntext=theirs\r\n");
    QByteArray bytes;
    for (int byte = 0; byte < 256; ++byte) {
      bytes.append(static_cast<char>(byte)).append('a');
    }
    const QStringList texts{" a, b; c=d ", "\"a\"\\b\n1", "@ByteArray(x)", "é 日本 😀", "", "#[x]"};
    QVERIFY(ui::store_settings({{"bytes", bytes}, {"list", texts}, {"none", QStringList()}}));
    QCOMPARE(ui::stored_setting("bytes").toByteArray(), bytes);
    QCOMPARE(ui::stored_setting("list").toStringList(), texts);
    QCOMPARE(ui::stored_setting("none").toStringList(), {});
    for (const QString& text : texts + QStringList{"1", "2", "3"}) {
      ui::store_setting("text", text);
      QCOMPARE(ui::stored_setting("text").toString(), text);
    }
    QCOMPARE(QSettings().value("Other/text").toString(), "theirs");
    QCOMPARE(QSettings().value("unknown").toInt(), 1);
    QVERIFY(read_file(name).starts_with("; mine\r\n"));
  }

  static void reports_corrupt_or_newer_settings_and_leaves_them_alone() {
    const QString name = QSettings().fileName();
    for (const auto& [text, cause] :
         {std::pair<std::string, QString>("[General]\nversion=1\nfilters sobel\n",
                                          ":3: this is neither"),
          {"[General]\nfilters=\"box:size=3, invert\noverlay=false\n", ":2: a quote is not"},
          {std::string(64, '\0'), ": it is not UTF-8 text"},
          {"[General]\nversion=2\nrecent_files=a.mp4\n", ": it is of version '2'"}}) {
      write_file(name.toStdString(), text);
      WindowDriver viewer(ui::load_preferences());
      QCOMPARE(viewer.messages().size(), 1);
      QVERIFY(viewer.messages()[0].startsWith(name + cause));
      QVERIFY(ui::RecentFiles::paths().isEmpty());
      viewer.window().open({counting_clip(), 3, true});
      viewer.wait_for_frame(3);
      viewer.press(Qt::Key_I);
      viewer.window().close();
      QCOMPARE(read_file(name.toStdString()), text);
    }
    QFile::remove(name);
  }

  static void does_not_save_flags_or_overwrite_unreadable_values() {
    QSettings().setValue("strategy", "vulkan");
    ui::Preferences preferences = ui::load_preferences();
    preferences.chain = {{Filter::parse("invert")}};
    WindowDriver viewer(preferences);
    QVERIFY(
        viewer.messages().at(0).contains("strategy is not used: there is no strategy 'vulkan'"));
    viewer.window().close();
    QCOMPARE(QSettings().value("strategy").toString(), "vulkan");
    QVERIFY(!QSettings().contains("filters"));
  }

  static void a_missing_or_changed_kernel_does_not_affect_other_steps() {
    const std::string changed = write_file("a, b.cl", "// param old 1 0 4\n// param gain 1 0 4\n");
    const std::string gone = write_file("gone.cl", "// param gain 1 0 4\n");
    ui::store_changes({}, {.chain = {{Filter::parse("kernel:file=" + gone)},
                                     {Filter::parse("kernel:gain=3,file=" + changed), false},
                                     {Filter::parse("invert")}}});
    run("rm gone.cl; sed -i /old/d 'a, b.cl'");
    const QVariant stored = QSettings().value("filters");

    WindowDriver viewer(ui::load_preferences());
    QCOMPARE(viewer.messages().size(), 2);
    QVERIFY(viewer.messages()[0].endsWith("gone.cl: no such file"));
    QVERIFY(viewer.messages()[1].contains("a, b.cl has no parameter 'old'"));
    QCOMPARE(viewer.part<QDoubleSpinBox>("a, b.cl gain").value(), 3);
    QVERIFY(!viewer.part<QCheckBox>("a, b.cl").isChecked());
    QVERIFY(viewer.part<QCheckBox>("invert").isChecked());
    viewer.window().close();
    QCOMPARE(QSettings().value("filters"), stored);
  }

  static void a_kernel_that_was_running_at_a_crash_comes_back_switched_off() {
    const Preset chain{{opencl_kernel("wild.cl")}, {Filter::parse("invert")}};
    ui::store_changes({}, {.chain = chain});
    const std::string name = QSettings().fileName().toStdString();
    std::string after_a_crash;
    {
      const WindowDriver viewer(ui::load_preferences());
      after_a_crash = read_file(name);
    }
    QVERIFY(ui::load_preferences().chain.at(0).is_on);

    write_file(name, after_a_crash);
    for (const bool is_reenabled : {false, true}) {
      WindowDriver viewer(ui::load_preferences());
      QVERIFY(viewer.messages().at(0).contains("wild.cl is switched off"));
      QVERIFY(!viewer.part<QCheckBox>("wild.cl").isChecked());
      QVERIFY(viewer.part<QCheckBox>("invert").isChecked());
      if (is_reenabled) {
        viewer.part<QCheckBox>("wild.cl").click();
      }
      viewer.window().close();
    }
    QVERIFY(ui::load_preferences().chain.at(0).is_on);
  }

  static void a_kernel_from_a_flag_leaves_the_stored_chain_alone() {
    QSettings().setValue("filters", "invert");
    WindowDriver viewer({.chain = {{opencl_kernel("flag.cl")}}});
    save_settings_and_close(viewer);
    QCOMPARE(QSettings().value("filters").toStringList(), {"invert"});
  }

  static void a_fallback_to_auto_is_not_saved() {
    QSettings().setValue("strategy", "cpu-upload");
    const Strategy* flag = find_strategy("cpu-pbo");
    WindowDriver viewer({.strategy = flag});
    auto& selector = viewer.part<ui::StrategySelector>();
    selector.apply_probe_result({flag, Refusal{"it broke", "mend it"}});
    QCOMPARE(selector.chosen(), nullptr);
    save_settings_and_close(viewer);
    QCOMPARE(QSettings().value("strategy").toString(), "cpu-upload");
  }
};

const Registered<SettingsTest> settings_test;

}  // namespace blitlens::test

#include "settings_test.moc"
