// Tests playlists, paging and reloading in the real window.
#include <future>

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QSpinBox>
#include <QTest>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/playlist/raw_dialog.hpp"
#include "ui/settings/recent_files.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

class PlaylistTest : public QObject {
  Q_OBJECT

  /// Makes a folder of short clips. A name that contains "bad" gets no video.
  static std::filesystem::path make_clips(const std::string& folder,
                                          std::initializer_list<std::string> names) {
    const std::string clip = read_file(make_clip("listed.mp4", test_source(64, 48, 5)));
    for (const std::string& name : names) {
      write_file(fmt::format("{}/{}", folder, name),
                 name.find("bad") == std::string::npos ? clip : "words");
    }
    return scratch_folder() / folder;
  }

  static void wait_for_title(WindowDriver& viewer, const std::string& title) {
    WindowDriver::wait_until(title, [&] {
      const std::optional<FrameMetadata> frame = viewer.status().frame;
      return viewer.window().windowTitle() == ui::to_qt(title + " — Blitlens") && frame &&
             frame->generation == viewer.shown().generation;
    });
  }

  /// Sends Page Down as the keyboard does while the key is held.
  static void repeat_page_down(WindowDriver& viewer) {
    QTest::simulateEvent(viewer.window().windowHandle(), true, Qt::Key_PageDown, {}, {}, true);
  }

  static void names_bad_files_when_the_key_is_held_or_all_are_bad(WindowDriver& viewer) {
    viewer.window().open(
        {make_clips("all wrong", {"1bad.mp4", "2bad.mp4", "3bad.mp4", "4bad.mp4"})});
    viewer.wait_for_message("None of the 4 files can be opened");
    viewer.wait_for_message("1bad.mp4, 2bad.mp4, 3bad.mp4, 4bad.mp4.");
    viewer.window().open({write_file("no media/notes.txt", "words").parent_path()});
    viewer.wait_for_message("is a folder with no videos or images in it");

    viewer.window().open(
        {make_clips("held", {"0bad.mp4", "1.mp4", "2bad.mp4", "3.mp4", "4.mp4", "5bad.mp4"}), 0,
         true});
    wait_for_title(viewer, "1.mp4 (2 of 6)");
    QVERIFY(viewer.messages().join("").contains("0bad.mp4: "));
    viewer.press(Qt::Key_PageDown);
    WindowDriver::wait_until("the end of the list", [&] {
      repeat_page_down(viewer);
      return viewer.messages().contains("No later file can be opened.");
    });
    wait_for_title(viewer, "4.mp4 (5 of 6)");
    QVERIFY(viewer.messages().join("").contains("2bad.mp4: "));
    QVERIFY(viewer.messages().join("").contains("5bad.mp4: "));
    viewer.press(Qt::Key_PageUp);
    wait_for_title(viewer, "3.mp4 (4 of 6)");
    QCOMPARE(viewer.messages(), QStringList());
  }

  static void reopens_a_recent_folder_as_it_was_opened(WindowDriver& viewer) {
    run("mkdir -p stills");
    for (const char* name : {"stills/cat.png", "stills/dog.png"}) {
      make_clip(name, test_source(64, 48, 1));
    }
    Input folder(scratch_folder() / "stills");
    for (const bool is_sequence : {true, false}) {
      const std::string title = is_sequence ? "stills" : "cat.png (1 of 2)";
      folder.is_sequence = is_sequence;
      viewer.window().open({folder, 0, true});
      wait_for_title(viewer, title);
      viewer.window().open({counting_clip(), 0, true});
      wait_for_title(viewer, counting_clip().filename());
      emit viewer.part<ui::RecentFiles>().chosen(ui::RecentFiles::paths().value(1));
      wait_for_title(viewer, title);
    }
  }

  static void takes_several_files_from_a_drop_or_the_dialog(WindowDriver& viewer) {
    const auto folder = make_clips("several", {"a.mp4", "b.mp4", "c.mp4", "d.mp4"});
    viewer.drop({folder / "d.mp4", folder / "b.mp4"}, Qt::ShiftModifier);
    wait_for_title(viewer, "b.mp4 (1 of 2)");
    viewer.press(Qt::Key_PageDown);
    wait_for_title(viewer, "d.mp4 (2 of 2)");
    QVERIFY(viewer.status().is_playing);

    viewer.press(Qt::Key_O, Qt::ControlModifier);
    viewer.part<QFileDialog>().setDirectory(ui::path_to_qt(folder));
    viewer.choose_file(fmt::format("{0}c.mp4{0} {0}a.mp4{0} {0}d.mp4{0}", '"'));
    wait_for_title(viewer, "a.mp4 (1 of 3)");
  }

  static void marks_a_missing_file_and_names_each_file_in_full_screen(WindowDriver& viewer) {
    const auto folder = make_clips("gap", {"a.mp4", "b.mp4"});
    viewer.window().open({folder / "a.mp4", 0, true}, {folder / "nope.mp4", folder / "b.mp4"});
    wait_for_title(viewer, "a.mp4 (1 of 3)");
    const QAbstractItemModel& files = *viewer.part<QListView>("playlist files").model();
    QVERIFY(!files.index(1, 0).data(Qt::ForegroundRole).isValid());
    QVERIFY(files.index(2, 0).data(Qt::ForegroundRole).isValid());

    viewer.part<QAction>("Full Screen").trigger();
    QTRY_VERIFY(viewer.window().isFullScreen() &&
                !viewer.part<QWidget>("full-screen controls").isVisible());
    viewer.part<QAction>("Next File").trigger();
    const auto& caption = viewer.part<QLabel>("full-screen caption");
    QTRY_VERIFY(caption.isVisible() && caption.text() == "b.mp4 (2 of 3)");
  }

  static void asks_once_for_each_raw_file(WindowDriver& viewer) {
    const auto first = write_file("raws/a_16x16.yuv", std::string(384, 'a'));
    write_file("raws/b.yuv", std::string(384, 'b'));
    viewer.window().open({first.parent_path(), 0, true});
    for (const char* title : {"a_16x16.yuv (1 of 2)", "b.yuv (2 of 2)"}) {
      QTRY_VERIFY(viewer.window().findChild<ui::RawDialog*>() != nullptr);
      QCOMPARE(viewer.part<QSpinBox>("width").value(), 16);
      viewer.part<ui::RawDialog>().accept();
      wait_for_title(viewer, title);
      QTRY_VERIFY(viewer.window().findChild<ui::RawDialog*>() == nullptr);
      viewer.part<QAction>("Next File").trigger();
    }
    viewer.part<QAction>("Previous File").trigger();
    wait_for_title(viewer, "a_16x16.yuv (1 of 2)");
  }

 private slots:
  /// The checks share a window, since opening one takes longer than they do.
  static void opens_playlists_of_every_kind() {
    WindowDriver viewer;
    names_bad_files_when_the_key_is_held_or_all_are_bad(viewer);
    reopens_a_recent_folder_as_it_was_opened(viewer);
    takes_several_files_from_a_drop_or_the_dialog(viewer);
    asks_once_for_each_raw_file(viewer);
    marks_a_missing_file_and_names_each_file_in_full_screen(viewer);
  }

  static void pages_through_a_folder_and_keeps_the_view() {
    const auto folder = make_clips(
        "review", {"c10.mp4", "c9.mp4", "C11 bad.mp4", "c12.mp4", "<b>c1.mp4", "notes.txt"});
    WindowDriver viewer({.chain = {{Filter::parse("invert")}}});
    const auto& list = viewer.part<QListView>("playlist files");
    QVERIFY(!list.isVisible());
    viewer.part<QAction>("Open Folder…").trigger();
    viewer.choose_file(folder);
    wait_for_title(viewer, "<b>c1.mp4 (1 of 5)");
    QTRY_VERIFY(viewer.window().isActiveWindow());
    viewer.press(Qt::Key_Space);
    QVERIFY(list.isVisible());
    QCOMPARE(ui::RecentFiles::paths().value(0), ui::path_to_qt(folder));

    auto& screen = viewer.part<ui::Screen>();
    ViewSettings zoomed = screen.view_settings();
    zoomed.zoom = {32, {0.25, 0.75}};
    screen.set_view_settings(zoomed);
    for (int i = 0; i < 3; ++i) {
      viewer.press(Qt::Key_PageDown);
    }
    wait_for_title(viewer, "c12.mp4 (5 of 5)");
    QCOMPARE(viewer.messages().size(), 1);
    QVERIFY(viewer.messages()[0].startsWith("Skipped " + ui::path_to_qt(folder / "C11 bad.mp4: ")));
    QCOMPARE(viewer.label_text("playlist position"), "5 of 5");
    QVERIFY(screen.view_settings().zoom == zoomed.zoom);
    QVERIFY(viewer.shown().is_filtered);
    QVERIFY(!viewer.status().is_playing);

    viewer.press(Qt::Key_PageDown);  // the list does not wrap round
    viewer.press(Qt::Key_PageUp);
    wait_for_title(viewer, "c10.mp4 (3 of 5)");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                      list.visualRect(list.model()->index(1, 0)).center());
    wait_for_title(viewer, "c9.mp4 (2 of 5)");
    QCOMPARE(ui::RecentFiles::paths().value(0), ui::path_to_qt(folder));

    make_clips("review", {"c2.mp4"});
    viewer.press(Qt::Key_F5);
    wait_for_title(viewer, "c9.mp4 (3 of 6)");

    // One file brings its neighbours, even if the key comes before they are listed.
    viewer.window().open({folder / "c10.mp4", 0, true});
    viewer.press(Qt::Key_PageUp);
    wait_for_title(viewer, "c9.mp4 (3 of 6)");
    WindowDriver::wait_until("the list to go", [&] { return !list.isVisible(); });
    QVERIFY(!screen.view_settings().zoom.scale);
  }

  static void a_folder_that_does_not_answer_holds_nothing_up() {
    std::promise<void> answer;
    QStringList delivered;
    {
      ui::FolderLister lister;
      lister.start(
          [answered = answer.get_future().share()](const std::stop_token&) {
            answered.wait();
            return PlaylistFiles{};
          },
          [&](const PlaylistFiles&) { delivered.append("slow"); });
      lister.start([](const std::stop_token&) { return PlaylistFiles{}; },
                   [&](const PlaylistFiles&) { delivered.append("quick"); });
      const bool has_finished = QTest::qWaitFor([&] { return !lister.is_busy(); }, 60000);
      answer.set_value();
      QVERIFY(has_finished);
    }
    QCoreApplication::processEvents();
    QCOMPARE(delivered, QStringList{"quick"});
  }

  static void reloads_a_changed_file_at_the_same_frame() {
    const auto frames = [](int count) {
      return read_file(
          make_clip(fmt::format("first{}.mkv", count),
                    fmt::format("-i {} -frames:v {} -c:v ffv1", quoted(counting_clip()), count)));
    };
    const auto wait_for_count = [](WindowDriver& viewer, int count) {
      WindowDriver::wait_until("the new length", [&] {
        const SharedIndex index = viewer.status().source.index;
        return index && index->count() == count;
      });
    };
    WindowDriver viewer;
    viewer.open({write_file("changing/clip.mkv", frames(20)), 12, true});
    viewer.press(Qt::Key_A);
    write_file("changing/clip.mkv", frames(30));
    viewer.press(Qt::Key_F5);
    wait_for_count(viewer, 30);
    viewer.wait_for_frame(12);
    QVERIFY(viewer.status().loop);
    write_file("changing/clip.mkv", frames(8));
    viewer.press(Qt::Key_F5);
    wait_for_count(viewer, 8);
    viewer.wait_for_frame(7);

    // A folder with just one sequence is a video. It stays on its image when others are added.
    run("mkdir -p shots");
    make_clip("shots/f%d.png", "-i " + quoted(counting_clip()) + " -frames:v 4 -start_number 8");
    write_file("shots/times.txt", "0");
    run("mv shots/f8.png f8.png");
    viewer.open({scratch_folder() / "shots", 1, true});
    wait_for_title(viewer, "shots");
    QTRY_COMPARE(viewer.label_text("file name"), "f10.png");
    run("mv f8.png shots");
    viewer.press(Qt::Key_F5);
    wait_for_count(viewer, 4);
    viewer.wait_for_frame(2);
    QTRY_COMPARE(viewer.label_text("file name"), "f10.png");
    viewer.press(Qt::Key_Right);
    QTRY_COMPARE(viewer.label_text("file name"), "f11.png");
  }
};

const Registered<PlaylistTest> playlist_test;

}  // namespace blitlens::test

#include "playlist_test.moc"
