// Tests the room that the window gives the picture, and the controls around it.
#include <QAction>
#include <QApplication>
#include <QContextMenuEvent>
#include <QDialog>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSignalSpy>
#include <QStatusBar>
#include <QTest>
#include <QToolButton>

#include "tests/support/clips.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/filters/filter_card.hpp"
#include "ui/filters/filter_panel.hpp"
#include "ui/menus/strategy_menu.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/widget/text.hpp"
#include "ui/window/window_size.hpp"

namespace blitlens::test {

class LayoutTest : public QObject {
  Q_OBJECT

  static constexpr QSize laptop{1366, 768};

  /// A strategy that works everywhere, and compiles nothing.
  static ui::Preferences on_the_cpu(const Preset& chain = {}) {
    return {.strategy = find_strategy("cpu-upload"), .chain = chain};
  }

  /// The share of a laptop's screen that a 16:9 picture would cover.
  static double share_of_laptop(WindowDriver& viewer) {
    QCoreApplication::processEvents();
    const QSizeF picture =
        QSizeF(16, 9).scaled(viewer.part<ui::Screen>().size(), Qt::KeepAspectRatio);
    return picture.width() * picture.height() / (laptop.width() * laptop.height());
  }

  static bool is_in_sight(const QWidget& widget) { return !widget.visibleRegion().isEmpty(); }

  static void point_at_picture(WindowDriver& viewer, QPoint from_middle = {}) {
    const auto& screen = viewer.part<ui::Screen>();
    QTest::mouseMove(viewer.window().windowHandle(),
                     screen.mapTo(&viewer.window(), screen.rect().center() + from_middle));
  }

 private slots:
  static void the_picture_gets_most_of_a_laptop_screen_and_docks_take_room_only_in_use() {
    WindowDriver viewer(on_the_cpu());
    viewer.window().resize(ui::first_window_size(laptop));
    QVERIFY(viewer.window().width() <= laptop.width() &&
            viewer.window().height() <= laptop.height() - 30);
    QVERIFY(share_of_laptop(viewer) > 0.6);
    const auto& screen = viewer.part<ui::Screen>();
    QCOMPARE(screen.width(), viewer.window().width());
    viewer.press(Qt::Key_P);
    QVERIFY(screen.width() < viewer.window().width() && share_of_laptop(viewer) > 0.55);
    viewer.part<QDockWidget>("Inspector").close();
    QVERIFY(!viewer.part<QAction>("Inspector").isChecked());

    auto& filters = viewer.part<QDockWidget>("Filters");
    viewer.part<QAction>("Add invert").trigger();
    QTRY_VERIFY(is_in_sight(filters));
    const int width_beside_filters = screen.width();
    // A panel on the same side becomes a tab, and the key of a covered panel brings it forward.
    viewer.press(Qt::Key_D);
    const auto& timings = viewer.part<QDockWidget>("Timings");
    QTRY_VERIFY(is_in_sight(timings) && !is_in_sight(filters));
    viewer.press(Qt::Key_E);
    QTRY_VERIFY(is_in_sight(filters) && !is_in_sight(timings));
    viewer.press(Qt::Key_D);
    viewer.press(Qt::Key_D);
    QVERIFY(timings.isHidden());
    QTRY_COMPARE(screen.width(), width_beside_filters);
    viewer.part<QAction>("Remove All").trigger();
    QTRY_COMPARE(screen.width(), viewer.window().width());
    viewer.press(Qt::Key_E);
    QTRY_VERIFY(is_in_sight(filters));

    // Tabs on both sides leave half of the width, also after the window was wider.
    viewer.press(Qt::Key_L, Qt::ControlModifier);
    viewer.press(Qt::Key_D);
    viewer.press(Qt::Key_P);
    QTRY_VERIFY(is_in_sight(timings) && screen.width() >= viewer.window().width() / 2);
    const QSize size = viewer.window().size();
    viewer.window().resize(size + QSize(400, 0));
    viewer.window().resizeDocks({&viewer.part<QDockWidget>("Timings")}, {550}, Qt::Horizontal);
    QTRY_COMPARE(timings.width(), 550);
    viewer.window().resize(size);
    QTRY_VERIFY(timings.width() < 550 && screen.width() >= size.width() / 2);
  }

  static void a_layout_from_a_larger_screen_is_made_to_fit() {
    const QRect available = QApplication::primaryScreen()->availableGeometry();
    ui::Preferences preferences = on_the_cpu();
    preferences.shows_inspector = true;
    {
      QMainWindow large;
      auto* dock = new QDockWidget;
      dock->setObjectName("Inspector");
      dock->setWidget(new QWidget);
      large.addDockWidget(Qt::RightDockWidgetArea, dock);
      large.setCentralWidget(new QWidget);
      large.setGeometry(QRect({300, 200}, available.size() * 1.5));
      large.show();
      large.resizeDocks({dock}, {available.width() * 2 / 3}, Qt::Horizontal);
      QTRY_VERIFY(dock->width() > available.width() / 2);
      preferences.geometry = large.saveGeometry();
      preferences.layout = large.saveState();
    }
    WindowDriver viewer(preferences);
    QVERIFY(available.contains(viewer.window().geometry().adjusted(0, -30, 0, 0)));
    QCOMPARE(viewer.window().dockWidgetArea(&viewer.part<QDockWidget>("Inspector")),
             Qt::RightDockWidgetArea);
    QTRY_VERIFY(viewer.part<ui::Screen>().width() >= viewer.window().width() / 2);
  }

  static void full_screen_shows_controls_over_the_picture_while_the_mouse_moves() {
    WindowDriver viewer(on_the_cpu({{Filter::parse("grayscale")}}));
    viewer.open({counting_clip(), 5, true});
    const auto& screen = viewer.part<ui::Screen>();
    const auto& timeline = viewer.part<ui::Timeline>();
    viewer.press(Qt::Key_F);
    QTRY_VERIFY(viewer.window().isFullScreen() && screen.size() == viewer.window().size());
    point_at_picture(viewer);
    point_at_picture(viewer, {5, 5});
    QTRY_VERIFY(is_in_sight(timeline) && is_in_sight(viewer.part<QStatusBar>()));
    QCOMPARE(screen.size(), viewer.window().size());
    QVERIFY(QApplication::overrideCursor() == nullptr);

    WindowDriver::wait_until("the controls to hide", [&] { return !timeline.isVisible(); });
    QCOMPARE(screen.size(), viewer.window().size());
    QVERIFY(QApplication::overrideCursor() != nullptr);
    QCOMPARE(QApplication::overrideCursor()->shape(), Qt::BlankCursor);

    viewer.press(Qt::Key_G);  // typing needs the controls too
    QVERIFY(timeline.isVisible() && QApplication::overrideCursor() == nullptr);
    viewer.press(Qt::Key_7);
    viewer.press(Qt::Key_Return);
    viewer.wait_for_frame(7);

    viewer.press(Qt::Key_Escape);
    QTRY_VERIFY(is_in_sight(viewer.part<QDockWidget>("Filters")) && is_in_sight(timeline));
    QTRY_VERIFY(timeline.y() >= viewer.window().centralWidget()->geometry().bottom());
    QVERIFY(viewer.part<QStatusBar>().y() > timeline.y());
  }

  static void the_status_bar_keeps_zoom_pixel_and_filters_in_sight() {
    WindowDriver viewer(on_the_cpu({{Filter::parse("invert")}, {Filter::parse("sobel"), false}}));
    viewer.open({counting_clip()});
    const auto& filters = viewer.part<QToolButton>("filters status");
    QCOMPARE(filters.text(), "1 filter on");
    QTRY_VERIFY(viewer.label_text("zoom status").startsWith("Fit "));
    viewer.press(Qt::Key_Z);
    QTRY_COMPARE(viewer.label_text("zoom status"), "100%");
    point_at_picture(viewer, {1, 1});
    point_at_picture(viewer);
    QTRY_VERIFY(viewer.label_text("pixel status").contains(" → R "));
    QVERIFY(viewer.status().is_playing && !viewer.part<QDockWidget>("Inspector").isVisible());

    // The pixel follows the picture and the view under a pointer that rests.
    const auto& screen = viewer.part<ui::Screen>();
    const QPoint pointer = screen.mapToGlobal(screen.rect().center() + QPoint(15, 10));
    const auto names_the_pixel = [&] {
      const std::optional<QPoint> pixel = screen.pixel_at(screen.mapFromGlobal(pointer));
      return pixel && viewer.label_text("pixel status")
                          .startsWith(QString("%1, %2 ").arg(pixel->x()).arg(pixel->y()));
    };
    viewer.press(Qt::Key_X);
    point_at_picture(viewer, {15, 10});
    QTRY_VERIFY(names_the_pixel());
    viewer.open({make_clip("wider.mp4", test_source(320, 180, 5))});
    QTRY_VERIFY(names_the_pixel());
    viewer.press(Qt::Key_P);
    QTRY_VERIFY(screen.mapTo(&viewer.window(), QPoint()).x() > 0 && names_the_pixel());
    viewer.press(Qt::Key_P);

    viewer.press(Qt::Key_H);
    QCOMPARE(filters.text(), "1 filter bypassed");
    viewer.press(Qt::Key_C, Qt::ControlModifier);
    QTRY_VERIFY(viewer.label_text("video status").startsWith("Copied"));
    for (const char* name : {"video status", "zoom status", "pixel status", "filters status"}) {
      const auto& part = viewer.part<QWidget>(name);
      QVERIFY2(is_in_sight(part) && part.width() >= part.sizeHint().width(), name);
    }
    viewer.part<QAction>("Remove All").trigger();
    QCOMPARE(filters.text(), "No filters on");

    // A still image has no transport.
    viewer.open({make_clip("still.png", test_source(32, 32, 1))});
    QTRY_VERIFY(!viewer.part<ui::Timeline>().isVisible());
    viewer.part<QStatusBar>().clearMessage();
    QVERIFY(viewer.label_text("video status").startsWith("32×32") &&
            !viewer.label_text("video status").contains("fps"));
    viewer.open({counting_clip()});
    QTRY_VERIFY(viewer.part<ui::Timeline>().isVisible());
  }

  static void a_focused_control_takes_only_the_keys_that_it_needs() {
    WindowDriver viewer(
        on_the_cpu({{Filter::parse("gaussian:size=3")}, {Filter::parse("invert")}}));
    viewer.open({counting_clip(), 5, true});
    auto& size = viewer.part<QDoubleSpinBox>("gaussian size");
    size.setFocus();
    viewer.press(Qt::Key_Up);
    QCOMPARE(size.value(), 5);
    viewer.press(Qt::Key_Down, Qt::ControlModifier);  // elsewhere this is the volume
    QCOMPARE(viewer.part<ui::FilterPanel>().cards().front()->objectName(), "invert");

    size.selectAll();
    viewer.press(Qt::Key_7);
    QSignalSpy changes(&size, &QDoubleSpinBox::valueChanged);
    QMenu menu(&viewer.window());
    menu.addAction("Anything");
    menu.popup({});
    QCOMPARE(changes.size(), 1);
    menu.close();

    size.setFocus();
    size.selectAll();
    viewer.press(Qt::Key_9);
    viewer.press(Qt::Key_Space);
    QCOMPARE(size.value(), 9);
    QTRY_VERIFY(viewer.status().is_playing);
    viewer.press(Qt::Key_G);
    QVERIFY(viewer.part<QLineEdit>("frame").hasFocus());
    viewer.press(Qt::Key_Space);
    QTRY_VERIFY(!viewer.status().is_playing);
    viewer.press(Qt::Key_T);
    QTest::keyClick(&viewer.part<QLineEdit>("range minimum"), Qt::Key_Space);
    QTRY_VERIFY(viewer.status().is_playing);
    QCOMPARE(viewer.part<QLineEdit>("range minimum").text(), "0");
  }

  static void unavailable_strategies_are_folded_away_and_k_cycles_through_the_rest() {
    WindowDriver viewer(on_the_cpu());
    viewer.open({counting_clip(), 5, true});
    viewer.working_strategies();
    auto& selector = viewer.part<ui::StrategySelector>();
    selector.apply_probe_result({find_strategy("cpu-pbo"), Refusal{"it broke", "mend it"}});
    const auto& list = *qobject_cast<QListView*>(selector.view());
    const auto& folded = viewer.part<QMenu>("unavailable strategies");
    std::vector<const Strategy*> working;
    for (int row = 1; const Strategy& strategy : strategies()) {
      auto* action = &viewer.part<QAction>(ui::to_qt(strategy.id));
      QCOMPARE(list.isRowHidden(row++), !action->isEnabled());
      QCOMPARE(viewer.part<ui::StrategyMenu>().actions().contains(action), action->isEnabled());
      QCOMPARE(folded.actions().contains(action), !action->isEnabled());
      if (action->isEnabled()) {
        working.push_back(&strategy);
      }
    }
    QVERIFY(folded.actions().contains(&viewer.part<QAction>("cpu-pbo")) &&
            folded.menuAction()->isVisible());

    for (std::size_t presses = 1; presses <= working.size(); ++presses) {
      viewer.press(Qt::Key_K);
      QCOMPARE(selector.chosen(), working[presses % working.size()]);
    }
    viewer.press(Qt::Key_K, Qt::ShiftModifier);
    WindowDriver::wait_until("the last strategy",
                             [&] { return viewer.shown().strategy == working.back(); });
    viewer.wait_for_frame(5);
  }

  static void the_context_menu_acts_and_the_key_list_is_complete() {
    WindowDriver viewer(on_the_cpu());
    viewer.open({counting_clip(), 5, true});
    auto& screen = viewer.part<ui::Screen>();
    QContextMenuEvent click(QContextMenuEvent::Mouse, {50, 50}, screen.mapToGlobal(QPoint(50, 50)));
    QCoreApplication::sendEvent(&screen, &click);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu != nullptr);
    QVERIFY(part_of<QMenu>(*menu).actions().contains(&viewer.part<QAction>("Add invert")));
    QTest::mouseClick(menu, Qt::LeftButton, {},
                      menu->actionGeometry(&viewer.part<QAction>("Actual Size")).center());
    QCOMPARE(screen.zoom(), 1);

    viewer.part<QAction>("Keys").trigger();
    const auto& dialog = viewer.part<QDialog>("keys");
    QVERIFY(dialog.width() <= laptop.width() && dialog.height() <= laptop.height() - 70);
    const auto* page = &part_of<QScrollArea>(dialog);
    QTRY_VERIFY(page->verticalScrollBar()->maximum() == 0 &&
                page->horizontalScrollBar()->maximum() == 0);
    QStringList listed;
    for (const QLabel* label :
         dialog.findChildren<QLabel*>("key") + dialog.findChildren<QLabel*>("heading")) {
      listed += label->text().split(" / ");
    }
    QStringList wanted{"Playback", "Mouse", "Wheel", "Drag", "Shift+drag", "Right click"};
    for (const QAction* action : viewer.window().actions()) {
      if (!action->shortcut().isEmpty() && action->actionGroup() == nullptr) {
        wanted.append(action->shortcut().toString(QKeySequence::NativeText));
      }
    }
    for (const QString& key : wanted) {
      QVERIFY2(listed.count(key) == 1 && wanted.count(key) == 1, qPrintable(key));
    }
  }
};

const Registered<LayoutTest> layout_test;

}  // namespace blitlens::test

#include "layout_test.moc"
