// Tests live sources in the real window.
#include <fstream>

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>

#include "core/media/index/frame_reader.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/counting_pipe.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/servers.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/controls/banner.hpp"
#include "ui/export/export_dialog.hpp"
#include "ui/playlist/transferred_inputs.hpp"
#include "ui/playlist/url_dialog.hpp"
#include "ui/race/race_dialog.hpp"
#include "ui/settings/recent_files.hpp"
#include "ui/settings/settings_file.hpp"
#include "ui/widget/colour_scale.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::test {

/// Stands in for a program that shows one picture, and ends.
class OnePictureSender final : public FrameProducer {
 public:
  static Frame white_frame() {
    const PictureFormat format{rgba8, {16, 16}};
    const auto bytes = std::make_shared<std::vector<std::uint8_t>>(format.bytes(), 255);
    return {HostPicture::packed(format, bytes->data()), bytes};
  }
  static OpenRequest request(const Input& title, Frame frame = white_frame()) {
    return {.input = title,
            .producer = std::make_shared<OnePictureSender>(title, std::move(frame))};
  }

  OnePictureSender(const Input& title, Frame frame)
      : status_{.info = std::make_shared<MediaInfo>(MediaInfo{title})}, frame_(std::move(frame)) {}

  void configure(const ProducerSetup& /*setup*/) override {}
  std::optional<ProducedFrame> next(const std::stop_token& /*stop*/) override {
    if (status_.live.connection == Connection::receiving) {
      status_.live.connection = Connection::ended;
      return std::nullopt;
    }
    status_.live.connection = Connection::receiving;
    return ProducedFrame{frame_, Clock::now()};
  }
  Frame keep(const Frame& frame) override { return frame; }
  ProducerStatus status() const override { return status_; }

 private:
  ProducerStatus status_;
  Frame frame_;
};

class LiveTest : public QObject {
  Q_OBJECT

  static ui::Preferences on_the_cpu() {
    return {.strategy = find_strategy("cpu-upload"), .shows_inspector = true};
  }

  static void wait_for_badge(WindowDriver& viewer, const QString& text) {
    const auto& badge = viewer.part<QToolButton>("live");
    WindowDriver::wait_until(text.toStdString(),
                             [&] { return badge.isVisible() && badge.text() == text; });
  }

  /// Waits until the label on the picture has this text in it, or is gone if the text is empty.
  static void wait_for_label(WindowDriver& viewer, const QString& text) {
    const auto& label = viewer.part<QLabel>("connection");
    WindowDriver::wait_until("the label '" + text.toStdString() + "'", [&] {
      return text.isEmpty() ? label.isHidden() : label.isVisible() && label.text().contains(text);
    });
  }

  static bool is_enabled(WindowDriver& viewer, const QString& action) {
    return viewer.part<QAction>(action).isEnabled();
  }

  /// All the text of the window, its tooltips, its menus and its settings.
  static QString all_text(WindowDriver& viewer) {
    emit viewer.part<ui::RecentFiles>().aboutToShow();
    QStringList texts{ui::to_qt(read_file(ui::path_from_qt(QSettings().fileName())))};
    texts.append(viewer.window().windowTitle());
    for (const QObject* part : viewer.window().findChildren<QObject*>()) {
      for (const char* property : {"text", "toolTip", "windowTitle"}) {
        texts.append(part->property(property).toString());
      }
    }
    const ui::FileList& files = viewer.part<ui::Playlist>().files();
    for (int row = 0; row < files.rowCount(); ++row) {
      texts << files.index(row).data().toString()
            << files.index(row).data(Qt::ToolTipRole).toString();
    }
    return texts.join('\n');
  }

 private slots:
  static void a_pipe_is_shown_inspected_and_recorded_through_all_its_states() {
    CountingPipe pipe("window.y4m");
    WindowDriver viewer(on_the_cpu());
    viewer.window().open({pipe.path()});
    wait_for_label(viewer, "Waiting for window.y4m");
    QCOMPARE(viewer.window().windowTitle(), "window.y4m — Blitlens");
    viewer.press(Qt::Key_Escape);
    wait_for_label(viewer, "");
    QVERIFY(!viewer.status().is_opening);

    viewer.press(Qt::Key_F5);
    wait_for_label(viewer, "Waiting for");
    pipe.write_frames(10);
    wait_for_badge(viewer, "STALLED");
    wait_for_label(viewer, "stalled");
    for (const char* action : {"Play Backwards", "Loop From Here", "Next Keyframe"}) {
      QVERIFY2(!is_enabled(viewer, action), action);
    }
    WindowDriver::wait_until("frame 9", [&] { return viewer.shown().presentation.number == 9; });
    viewer.press(Qt::Key_Left);
    viewer.wait_for_frame(8);
    viewer.press(Qt::Key_Home);
    viewer.wait_for_frame(0);
    QCOMPARE(viewer.part<QSlider>("timeline").maximum(), 9);
    viewer.press(Qt::Key_End);
    WindowDriver::wait_until("the end", [&] { return viewer.shown().presentation.number == 9; });

    viewer.press(Qt::Key_E, Qt::ControlModifier);
    auto& dialog = viewer.part<ui::ExportDialog>();
    const std::filesystem::path recording = scratch_folder() / "from-the-pipe.mkv";
    part_of<QComboBox>(dialog, "codec").setCurrentText("FFV1, lossless");
    part_of<QLineEdit>(dialog, "name").setText(ui::path_to_qt(recording));
    part_of<QPushButton>(dialog, "start").click();
    WindowDriver::wait_until("the recording to begin", [&] {
      if (viewer.shown().presentation.number == pipe.frames() - 1) {
        pipe.write_frames(1);
      }
      return part_of<QLabel>(dialog, "message").text().contains("recorded");
    });
    pipe.write_frames(20);
    const int sent = pipe.frames();
    pipe.close();
    WindowDriver::wait_until("the recording to end", [&] { return !dialog.is_running(); });
    QCOMPARE(part_of<QLabel>(dialog, "saved").text(), "Saved from-the-pipe.mkv");
    FrameReader reader(recording, {});
    std::vector<int> recorded;
    while (const std::optional<Frame> frame = reader.read(std::ssize(recorded))) {
      recorded.push_back(frame_number_from_level(reference::convert(*frame).at(0, 0)[0]));
    }
    QVERIFY(recorded.size() > 20);
    for (std::size_t i = 0; i < recorded.size(); ++i) {
      QCOMPARE(recorded[i], static_cast<int>(sent - recorded.size() + i) % 100);
    }

    WindowDriver::wait_until("the last frame",
                             [&] { return viewer.shown().presentation.number == sent - 1; });
    wait_for_badge(viewer, "ENDED");
    wait_for_label(viewer, "");
    QCOMPARE(viewer.messages(), QStringList());
    QVERIFY(!ui::RecentFiles::paths().join("").contains("window.y4m"));
  }

  static void a_camera_is_followed_paused_and_reconnected_without_showing_its_password() {
    RtspServer server({.has_sound = true, .needs_login = true});
    const QString shown_url = ui::path_to_qt(Input(server.url()).path);
    WindowDriver viewer(on_the_cpu());
    QApplication::clipboard()->setText(" " + ui::to_qt(server.url()) + "\n");
    viewer.press(Qt::Key_V, Qt::ControlModifier);
    wait_for_badge(viewer, "LIVE");
    QCOMPARE(viewer.window().windowTitle(), shown_url + " — Blitlens");
    WindowDriver::wait_until("sound and a latency", [&] {
      const auto& live = viewer.part<ui::Overlay>().report().live;
      return viewer.status().sound.is_playing && live && live->latency > Duration{};
    });
    QVERIFY(!is_enabled(viewer, "Faster"));

    viewer.play_frames(3);
    const auto& slider = viewer.part<QSlider>("timeline");
    viewer.press(Qt::Key_Home);
    wait_for_badge(viewer, "GO LIVE");
    const int oldest = slider.minimum();
    WindowDriver::wait_until("the oldest frame to age", [&] {
      return viewer.shown().presentation.number == oldest && slider.maximum() > oldest + 5 &&
             viewer.label_text("length").endsWith("s ago");
    });
    const int newest = slider.maximum();
    viewer.part<QToolButton>("live").click();
    WindowDriver::wait_until("the newest frame",
                             [&] { return viewer.shown().presentation.number >= newest; });

    server.kill();
    wait_for_badge(viewer, "RETRYING");
    wait_for_label(viewer, "Trying again");
    QVERIFY(!all_text(viewer).contains("s3cr"));
    server.restart();
    wait_for_label(viewer, "");
    viewer.play_frames(2);

    // The recent list asks for the password. Several URLs are a playlist.
    viewer.open({counting_clip()});
    QVERIFY(is_enabled(viewer, "Faster") && is_enabled(viewer, "Play Backwards"));
    QCOMPARE(slider.minimum(), 0);
    QCOMPARE(ui::RecentFiles::paths().value(1), shown_url);
    emit viewer.part<ui::RecentFiles>().chosen(shown_url);
    const QPointer dialog = &viewer.part<ui::UrlDialog>();
    part_of<QLineEdit>(*dialog, "password").setText(test_password);
    dialog->accept();
    wait_for_badge(viewer, "LIVE");
    WindowDriver::wait_until("the dialog to go", [&] { return dialog.isNull(); });
    viewer.window().open({counting_clip()}, {server.url()});
    WindowDriver::wait_until("the list",
                             [&] { return viewer.window().windowTitle().contains("1 of 2"); });
    viewer.part<QAction>("Next File").trigger();
    WindowDriver::wait_until("the camera",
                             [&] { return viewer.window().windowTitle().contains("2 of 2"); });
    QVERIFY(all_text(viewer).contains(shown_url));
    QVERIFY(!all_text(viewer).contains("s3cr"));
    QCOMPARE(viewer.messages(), QStringList());

    server.stall();  // which must not keep the window from closing
  }

  static void a_senders_window_has_its_title_is_raced_and_stores_nothing_of_it() {
    const QStringList recent = ui::RecentFiles::paths();
    const QVariant filters = ui::stored_setting("filters");
    ui::Preferences preferences = on_the_cpu();
    preferences.is_for_a_sender = true;
    WindowDriver viewer(preferences);
    const Input title(write_file("not-a-video/title.mp4", ""));
    viewer.open(OnePictureSender::request(title));
    wait_for_badge(viewer, "ENDED");
    QCOMPARE(viewer.window().windowTitle(), ui::path_to_qt(title.path) + " — Blitlens");
    QCOMPARE(viewer.label_text("connection"), "The program has ended");
    QVERIFY(!is_enabled(viewer, "Reload"));
    viewer.part<QAction>("Add invert").trigger();
    WindowDriver::wait_until("the filter", [&] { return viewer.level() == 0; });

    viewer.part<QAction>("Race…").trigger();
    WindowDriver::wait_until(
        "the dialog", [&] { return viewer.window().findChild<ui::RaceDialog*>() != nullptr; });
    auto& race = viewer.part<ui::RaceDialog>();
    for (const int frames : {0, 1}) {  // cancel the usual race, and run a short one
      race.findChild<QSpinBox*>()->setValue(frames);
      part_of<QPushButton>(race, "start").click();
      WindowDriver::wait_until("the race to end", [&] { return !race.is_running(); });
    }
    QVERIFY2(race.report() != nullptr, qUtf8Printable(part_of<QLabel>(race, "message").text()));
    QVERIFY(!race.report()->ranking.empty());
    race.close();

    viewer.window().close();
    QCOMPARE(ui::RecentFiles::paths(), recent);
    QCOMPARE(ui::stored_setting("filters"), filters);
    QCOMPARE(viewer.messages(), QStringList());
  }

  static void the_probe_gives_every_digit_of_a_label_and_of_a_mask() {
    std::array<std::int64_t, 2> labels{16777215, (std::int64_t{1} << 53) + 1};
    const cv::Mat mask = (cv::Mat_<int>(1, 2) << 1, 16777217);
    const SenderAndReceiver both;
    TensorImage image;
    image.pixels = {labels.data(), ElementType::int64, 1, 2, 1, 16, 8, 8};
    image.mask = Tensor::of(mask);
    image.options.annotations.mask_labels = {{}, {"<b>cat</b>"}};
    both.send(image);
    ui::Preferences preferences = on_the_cpu();
    preferences.shows_inspector = true;
    WindowDriver viewer(preferences);
    viewer.open(OnePictureSender::request(Input("labels"), both.receive()));
    viewer.hover({0, 0});
    QTRY_COMPARE(viewer.label_text("pixel status"), "0, 0   value 16777215   mask 1  <b>cat</b>");
    viewer.hover({1, 0});
    QTRY_COMPARE(viewer.label_text("pixel status"),
                 "1, 0   value 9007199254740993   mask 16777217");
    for (const char* row : {"Source", "Before", "After"}) {
      QTRY_COMPARE(viewer.label_text(row).simplified(), "9007199254740993");
    }
    QTRY_COMPARE(viewer.label_text("Minimum").simplified(), "16777215");
    QCOMPARE(viewer.label_text("Maximum").simplified(), "9.007e+15");
    QTRY_COMPARE(viewer.part<ui::ColourScale>().lines().join(' '), "Labels 16777215 16777216 …");
  }

  static void the_result_of_a_programs_function_is_not_exported() {
    Frame result = OnePictureSender::white_frame();
    result.reference = std::make_shared<Frame>(result);
    WindowDriver viewer(on_the_cpu());
    viewer.open(OnePictureSender::request(Input("played"), result));
    viewer.press(Qt::Key_E, Qt::ControlModifier);
    QTRY_VERIFY(viewer.part<ui::Banner>().lines().join(' ').contains("would leave out"));
    QVERIFY(viewer.window().findChild<ui::ExportDialog*>() == nullptr);
  }

  static void the_timeline_of_a_growing_file_grows() {
    const std::string stream = counting_stream();
    constexpr std::size_t packet = 188;
    const std::size_t part = stream.size() / packet / 8 * packet;
    const std::filesystem::path path = scratch_folder() / "growing.ts";
    std::ofstream file(path, std::ios::binary);
    file << stream.substr(0, 2 * part) << std::flush;
    WindowDriver viewer(on_the_cpu());
    viewer.open({path});
    const auto& slider = viewer.part<QSlider>("timeline");
    QVERIFY(slider.maximum() < 40);
    WindowDriver::wait_until("the wait for more of the file", [&] {
      // Only a file that has changed lately is followed, however slow this machine is.
      std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now());
      return viewer.status().is_opening || viewer.status().source.live;
    });
    file << stream.substr(2 * part) << std::flush;
    WindowDriver::wait_until("the timeline to grow", [&] { return slider.maximum() > 90; });
    QCOMPARE(slider.minimum(), 0);
    viewer.press(Qt::Key_Left);
    viewer.press(Qt::Key_Home);
    viewer.wait_for_frame(0);
  }

  static void takes_urls_and_files_from_a_drop_or_the_clipboard_as_they_were_written() {
    using Paths = std::vector<std::filesystem::path>;
    QMimeData data;
    data.setText("rtsp://ada:a#b?c@127.0.0.1/x\r\n/videos/a b.mp4\n");
    QVERIFY(ui::inputs_in(data) == (Paths{"rtsp://ada:a#b?c@127.0.0.1/x", "/videos/a b.mp4"}));
    data.setText("see\nhttp://127.0.0.1/x");
    QVERIFY(ui::inputs_in(data).empty());
    data.setUrls({QUrl::fromLocalFile("/videos/#1 é%.mp4"), QUrl("http://127.0.0.1/a%20b.mp4")});
    QVERIFY(ui::inputs_in(data) == (Paths{"/videos/#1 é%.mp4", "http://127.0.0.1/a%20b.mp4"}));
  }
};

const Registered<LiveTest> live_test;

}  // namespace blitlens::test

#include "live_test.moc"
