// Tests sound in the real window, by recording what SDL plays.
#include <atomic>
#include <csignal>

#include <QAction>
#include <QLabel>
#include <QOpenGLFunctions>
#include <QSlider>
#include <QTest>
#include <dlfcn.h>

#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"
#include "tests/ui/sound_recorder.hpp"
#include "tests/ui/suites.hpp"
#include "tests/ui/window_driver.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

/// Sends SDL's output to a recorder. scripts/measure-sync can put a PulseAudio server in between.
SoundRecorder record_sound() {
  if (const QByteArray fifo = qgetenv("BLITLENS_PULSE_RECORDING"); !fifo.isEmpty()) {
    qputenv("SDL_AUDIODRIVER", "pulseaudio");
    return {fifo.toStdString(), SoundRecorder::Writer::recorder};
  }
  const std::filesystem::path fifo = scratch_folder() / "speaker";
  qputenv("SDL_AUDIODRIVER", "disk");
  qputenv("SDL_DISKAUDIOFILE", fifo.c_str());
  // A buffer lasts 21.3 ms, so this device runs some 5% fast. A picture that followed the wall
  // clock would be 40 ms off within a second.
  qputenv("SDL_DISKAUDIODELAY", "20");
  return {fifo, SoundRecorder::Writer::disk_driver};
}

/// Pairs each flash that the window presents with the beep that the recorder heard nearest to it.
class SyncMeter : public QObject {
 public:
  static constexpr double tolerance_ms = 40;

  struct Pair {
    double picture_late_ms = 0;
    double drawing_ms = 0;  ///< from when the player had the frame ready until it was presented
    double file_time = 0;
    std::int64_t beep_position = 0;

    bool is_in_sync() const { return std::abs(picture_late_ms) <= tolerance_ms; }
    /// A sanitized build on a busy machine can take longer than the tolerance just to draw.
    bool is_in_sync_but_for_slow_drawing() const {
      constexpr double usual_drawing_ms = 15;
      return picture_late_ms >= -tolerance_ms &&
             picture_late_ms <= tolerance_ms + std::max(drawing_ms - usual_drawing_ms, 0.0);
    }
    /// Whether as many samples as the file has between the two beeps were played between them.
    bool follows_unbroken(const Pair& earlier) const {
      const auto samples = static_cast<double>(beep_position - earlier.beep_position);
      return std::abs((samples / SoundRecorder::rate) - (file_time - earlier.file_time)) < 0.002;
    }
  };

  SyncMeter(ui::Screen& screen, Player& player, const SoundRecorder& recorder)
      : screen_(&screen),
        recorder_(&recorder),
        watcher_([this, &player](const std::stop_token& stop) { watch(player, stop); }) {
    connect(&screen, &QOpenGLWidget::frameSwapped, this, [this] { look(); });
  }

  void skip_earlier_flashes() { next_ = flashes_.size(); }

  Pair next_pair() {
    // A beep that would be in sync has been heard by then.
    const auto is_ready = [this] {
      return next_ < flashes_.size() && Clock::now() > flashes_[next_].time + 100ms;
    };
    WindowDriver::wait_until("a flash", is_ready);
    const Flash flash = flashes_[next_++];
    Pair pair{
        .picture_late_ms = INFINITY, .drawing_ms = flash.drawing_ms, .file_time = flash.file_time};
    for (const SoundRecorder::Beep& beep : recorder_->heard().beeps) {
      if (const double late = in_ms(flash.time - beep.time);
          std::abs(late) < std::abs(pair.picture_late_ms)) {
        pair.picture_late_ms = late;
        pair.beep_position = beep.position;
      }
    }
    return pair;
  }

  /// Waits until `count` flashes in a row are in sync, with unbroken sound between them. A busy
  /// machine shows some frames late, so it gives up only after many flashes.
  void expect_sync(const std::string& when, int count = 1) {
    skip_earlier_flashes();
    std::string seen;
    Pair previous;
    for (int flashes = 0, in_a_row = 0; in_a_row < count; ++flashes) {
      if (flashes == 8 * count) {
        throw Error("{}, the picture is late by these ms:{}", when, seen);
      }
      const Pair pair = next_pair();
      seen += fmt::format(" {:.0f} (drawing {:.0f})", pair.picture_late_ms, pair.drawing_ms);
      in_a_row = pair.follows_unbroken(previous) ? in_a_row + 1 : 1;
      in_a_row = pair.is_in_sync_but_for_slow_drawing() ? in_a_row : 0;
      previous = pair;
    }
    qInfo("%s, the picture is late by these ms:%s", when.c_str(), seen.c_str());
  }

 private:
  struct Flash {
    Clock::time_point time;
    double file_time = 0;
    double drawing_ms = 0;
  };

  /// Notes when the player has the first frame of each flash ready.
  void watch(const Player& player, const std::stop_token& stop) {
    for (FrameNumber previous = -1; !stop.stop_requested(); std::this_thread::sleep_for(2ms)) {
      const FrameNumber number =
          player.status().frame.value_or(FrameMetadata{}).presentation.number;
      const FrameNumber flash = flash_frame(static_cast<int>(number / 25));
      if (number >= flash && (previous < flash || previous > number)) {
        ready_at_ = Clock::now();
      }
      previous = number;
    }
  }

  /// Reads the middle pixel of the picture that has just been presented.
  void look() {
    const auto now = Clock::now();
    const QPoint middle = screen_->rect().center() * screen_->devicePixelRatio();
    std::array<std::uint8_t, 4> pixel{};
    screen_->makeCurrent();
    screen_->context()->functions()->glReadPixels(middle.x(), middle.y(), 1, 1, GL_RGBA,
                                                  GL_UNSIGNED_BYTE, pixel.data());
    const bool is_bright = pixel[0] > 200;
    if (const auto& shown = screen_->shown(); shown && is_bright && !was_bright_) {
      const int second = static_cast<int>(shown->presentation.number / 25);
      const Duration drawing = now - ready_at_.load();
      flashes_.push_back({now, flash_frame(second) / 25.0, drawing < 200ms ? in_ms(drawing) : 0});
    }
    was_bright_ = is_bright;
  }

  ui::Screen* screen_;
  const SoundRecorder* recorder_;
  std::vector<Flash> flashes_;
  std::size_t next_ = 0;
  bool was_bright_ = false;
  std::atomic<Clock::time_point> ready_at_{Clock::time_point()};
  std::jthread watcher_;
};

/// Measures `count` more flashes, and prints their figures. Returns how many were out of sync.
int report_sync(const char* what, int count, const std::function<SyncMeter::Pair(int)>& measure) {
  std::vector<double> late;
  int misses = 0;
  int unexplained = 0;
  for (int i = 0; i < count; ++i) {
    const SyncMeter::Pair pair = measure(i);
    late.push_back(pair.picture_late_ms);
    misses += pair.is_in_sync() ? 0 : 1;
    unexplained += pair.is_in_sync_but_for_slow_drawing() ? 0 : 1;
  }
  const auto median = [](std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
  };
  const auto tenth = (count + 9) / 10;
  const auto [least, most] = std::ranges::minmax(late);
  qInfo("%s", fmt::format("{}: {} flashes, {} beyond 40 ms ({} even allowing for slow drawing). "
                          "The picture is late by {:.1f} to {:.1f} ms; "
                          "median {:.1f}, in the first tenth {:.1f}, in the last {:.1f}",
                          what, count, misses, unexplained, least, most, median(late),
                          median({late.begin(), late.begin() + tenth}),
                          median({late.end() - tenth, late.end()}))
                  .c_str());
  return misses;
}

/// The second track is a steady tone, and the default.
std::filesystem::path two_track_clip() {
  return make_clip("tracks.mkv", flash_source(30) + beep_source(30) +
                                     "-f lavfi -i sine=d=30 -map 0 -map 1 -map 2 -c:a flac "
                                     "-metadata:s:2 language=fra -metadata:s:2 'title=<b>R&D' "
                                     "-disposition:1 0 -disposition:2 default");
}

}  // namespace

class SoundTest : public QObject {
  Q_OBJECT

  static void measure_for(int seconds, Player& player, SyncMeter& meter) {
    meter.skip_earlier_flashes();
    const int in_play = report_sync("Playing", seconds, [&](int) { return meter.next_pair(); });
    const int after_seeks = report_sync("First after a seek", 30, [&](int i) {
      const FrameNumber frame = flash_frame(i * 37 % seconds) - 2 - (i % 4);
      player.post([frame](Playback& playback) { playback.seek(frame); });
      meter.skip_earlier_flashes();
      return meter.next_pair();
    });
    QCOMPARE(in_play + after_seeks, 0);
  }

 private slots:
  static void cleanup() { qputenv("SDL_AUDIODRIVER", "dummy"); }

  /// With BLITLENS_SYNC_SECONDS, it goes on to play for that long, and no flash may be out of sync.
  static void keeps_flashes_and_beeps_together() {
    const int seconds = qEnvironmentVariableIntValue("BLITLENS_SYNC_SECONDS");
    const int length = seconds + 40;
    const auto clip = make_clip("flashes.mp4", flash_source(length) + beep_source(length) +
                                                   "-preset ultrafast -g 60 -bf 2 -aac_coder fast");
    const SoundRecorder recorder = record_sound();
    WindowDriver viewer({.strategy = find_strategy("cpu-upload"), .shows_overlay = false});
    viewer.window().resize(1, 1);
    Player& player = viewer.window().player();
    SyncMeter meter(viewer.part<ui::Screen>(), player, recorder);
    const auto seek_before_flash = [&](int second) {
      player.post([second](Playback& playback) { playback.seek(flash_frame(second) - 5); });
    };

    viewer.open({clip});
    meter.expect_sync("From the start", 3);
    seek_before_flash(21);
    meter.expect_sync("After a seek");
    viewer.press(Qt::Key_Space);
    WindowDriver::wait_until("a pause", [&] { return !viewer.status().is_playing; });
    viewer.press(Qt::Key_Right);
    viewer.press(Qt::Key_Space);
    meter.expect_sync("After a pause and a step");
    viewer.switch_to(*find_strategy("cpu-pbo"));
    meter.expect_sync("After a switch of strategy");
    const auto first_opening = viewer.status().source.info;
    player.post([](Playback& playback) { playback.choose_decoder(DecoderChoice::software); });
    WindowDriver::wait_until("another decoder",
                             [&] { return viewer.status().source.info != first_opening; });
    meter.expect_sync("After a change of decoder");
    player.post([](Playback&) { std::this_thread::sleep_for(400ms); });
    meter.expect_sync("After a stall of the video");
    for (const double speed : {1.5, 0.5, 1.0}) {
      player.post([speed](Playback& playback) { playback.set_speed(speed); });
      seek_before_flash(static_cast<int>(speed * 10));
      meter.expect_sync(fmt::format("At speed {}", speed));
    }
    player.post([](Playback& playback) { playback.set_loop({{flash_frame(7) - 4, 191}}); });
    meter.expect_sync("In a loop");
    meter.expect_sync("Once round the loop");
    player.post([length](Playback& playback) {
      playback.set_loop(std::nullopt);
      playback.seek((length * 25) - 4);
    });
    meter.expect_sync("After the end of the file");
    QCOMPARE(viewer.messages(), QStringList());

    if (seconds > 0) {
      viewer.working_strategies();
      measure_for(seconds, player, meter);
    }
  }

  static void controls_volume_and_track_and_is_silent_away_from_normal_play() {
    const SoundRecorder recorder = record_sound();
    WindowDriver viewer({.strategy = find_strategy("cpu-upload"), .shows_inspector = true});
    const auto wait_for_level = [&](double gain) {
      const double peak = gain * 0.125 * std::sqrt(0.5);  // a mono tone on two speakers
      WindowDriver::wait_until(fmt::format("a gain of {}", gain), [&] {
        return std::abs(recorder.heard().peak - peak) < 0.02 * peak;
      });
    };
    const auto wait_for_silence = [&](const char* why) {
      WindowDriver::wait_until(fmt::format("silence {}", why), [&] {
        const SoundRecorder::Heard heard = recorder.heard();
        return heard.samples - heard.last_loud > SoundRecorder::rate / 4;
      });
    };
    viewer.open({two_track_clip()});
    wait_for_level(1);
    // A GPU driver's compiler may install a handler, but SDL's would keep SIGTERM from quitting.
    struct sigaction on_terminate{};
    sigaction(SIGTERM, nullptr, &on_terminate);
    Dl_info owner{.dli_fname = ""};
    dladdr(reinterpret_cast<void*>(on_terminate.sa_handler), &owner);
    QVERIFY2(!QString(owner.dli_fname).contains("SDL"), owner.dli_fname);

    const auto audio_rows = [&] { return viewer.window().findChildren<QLabel*>("Audio"); };
    WindowDriver::wait_until("the inspector to list the tracks", [&] {
      return audio_rows().size() == 2 && audio_rows()[1]->text().endsWith("(chosen)");
    });
    const QList<QLabel*> rows = audio_rows();
    QCOMPARE(rows[0]->text(), "1: flac 48 kHz mono");
    QCOMPARE(rows[1]->text(), "2: flac 44.1 kHz mono, fra, <b>R&D (chosen)");
    QCOMPARE(rows[1]->textFormat(), Qt::PlainText);

    viewer.press(Qt::Key_Down, Qt::ControlModifier);
    viewer.press(Qt::Key_Down, Qt::ControlModifier);
    QCOMPARE(viewer.part<QSlider>("volume").value(), 90);
    wait_for_level(0.9 * 0.9 * 0.9);
    viewer.press(Qt::Key_M, Qt::ControlModifier);
    wait_for_silence("when muted");
    viewer.press(Qt::Key_Up, Qt::ControlModifier);
    wait_for_level(0.95 * 0.95 * 0.95);
    viewer.part<QSlider>("volume").setValue(100);

    viewer.press(Qt::Key_T, Qt::ControlModifier);
    wait_for_silence("between the other track's beeps");
    QCOMPARE(viewer.status().sound.stream, 1);
    viewer.press(Qt::Key_T, Qt::ControlModifier);

    Player& player = viewer.window().player();
    for (const Pace pace : {Pace{1, true}, Pace{4}, Pace{0.25}}) {
      wait_for_level(1);
      const auto set_pace = [&](Pace wanted) {
        player.post([wanted](Playback& playback) {
          playback.set_speed(wanted.speed);
          playback.set_backward(wanted.is_backward);
        });
      };
      set_pace(pace);
      wait_for_silence("at this pace");
      const std::int64_t last_loud = recorder.heard().last_loud;
      viewer.play_frames(2);
      QCOMPARE(recorder.heard().last_loud, last_loud);
      set_pace({});
    }
    wait_for_level(1);
    viewer.press(Qt::Key_Right);
    wait_for_silence("after a step");
    const SoundRecorder::Heard paused = recorder.heard();
    viewer.press(Qt::Key_Right);
    WindowDriver::wait_until("more samples", [&] {
      return recorder.heard().samples > paused.samples + (SoundRecorder::rate / 4);
    });
    QCOMPARE(recorder.heard().last_loud, paused.last_loud);
  }

  static void says_once_that_there_is_no_device() {
    qputenv("SDL_AUDIODRIVER", "absent");
    WindowDriver viewer({.strategy = find_strategy("cpu-upload")});
    viewer.open({counting_clip()});
    viewer.play_frames(3);
    QCOMPARE(viewer.messages(), QStringList());

    viewer.open({two_track_clip()});
    viewer.wait_for_message("Playing without sound: there is no audio device");
    viewer.open({two_track_clip(), 50});
    viewer.play_frames(5);
    QCOMPARE(viewer.messages(), QStringList());
    QVERIFY(!viewer.part<QSlider>("volume").isEnabled());
  }

  static void withdraws_the_message_when_the_device_is_back() {
    qputenv("SDL_AUDIODRIVER", "disk");
    const std::filesystem::path folder = scratch_folder() / "plugged-in";
    qputenv("SDL_DISKAUDIOFILE", (folder / "device.raw").c_str());
    WindowDriver viewer({.strategy = find_strategy("cpu-upload")});
    viewer.open({two_track_clip()});
    viewer.wait_for_message("Playing without sound");
    create_directory(folder);
    WindowDriver::wait_until("the message to go", [&] {
      viewer.press(Qt::Key_Backspace);  // restarts playback, which looks for a device
      viewer.play_frames(2);
      return viewer.messages().isEmpty();
    });
    QVERIFY(viewer.part<QSlider>("volume").isEnabled());
  }

  static void opens_no_device_with_sound_turned_off() {
    const std::filesystem::path output = scratch_folder() / "unwanted.raw";
    qputenv("SDL_AUDIODRIVER", "disk");
    qputenv("SDL_DISKAUDIOFILE", output.c_str());
    WindowDriver viewer({.strategy = find_strategy("cpu-upload"), .plays_sound = false});
    viewer.open({two_track_clip()});
    viewer.play_frames(10);
    QVERIFY(!exists(output));
    QCOMPARE(viewer.messages(), QStringList());
  }
};

const Registered<SoundTest> sound_test;

}  // namespace blitlens::test

#include "sound_test.moc"
