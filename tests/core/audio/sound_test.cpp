#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/audio/sound_reader.hpp"
#include "core/audio/tempo_filter.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/beep_clips.hpp"
#include "tests/support/fake_audio_device.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/program.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

/// A file's flashes, as the video decoder times them, and its first audio track.
class FlashClip {
 public:
  explicit FlashClip(const std::filesystem::path& path) {
    FrameReader frames(path, {});
    info = frames.info();
    index = index_of(info.input);
    info.audio_streams = audio_streams_of(info, index);
    bool was_bright = false;
    for (FrameNumber n = 0; const std::optional<Frame> frame = frames.read(n); ++n) {
      const bool is_bright = *std::get<HostPicture>(frame->picture).planes[0].start > 128;
      if (is_bright && !was_bright) {
        flashes.push_back(in_seconds(frame->presentation.time));
      }
      was_bright = is_bright;
    }
  }

  SoundReader sound() const {
    return {info, info.audio_streams.at(0).index, device_rate, [] { return false; }};
  }

  /// Checks that the beeps from a seek to `from` up to `to` are at the flashes, except for those
  /// that `is_heard` rules out.
  void expect_beeps(SoundReader& reader, double from, double to, const SharedIndex& known,
                    const std::function<bool(double)>& is_heard) const {
    std::vector<float> samples(std::lround((to - from) * device_rate) * playback_channels);
    reader.seek(std::chrono::round<Duration>(std::chrono::duration<double>(from)), known);
    for (std::span rest(samples); !rest.empty();) {
      const std::size_t count = std::min<std::size_t>(rest.size(), 3000);
      reader.read(rest.first(count));
      rest = rest.subspan(count);
    }
    std::vector<double> beeps;
    for (const std::int64_t position : BeepFinder().find(samples)) {
      beeps.push_back(from + (static_cast<double>(position) / device_rate));
    }
    std::vector<double> expected;
    std::ranges::copy_if(flashes, std::back_inserter(expected),
                         [&](double time) { return time >= from && time < to && is_heard(time); });
    EXPECT_THAT(beeps, testing::Pointwise(testing::DoubleNear(0.012), expected))
        << info.input.path.filename() << " from " << from << (known ? "" : " without an index");
  }

  /// Reads the whole track, and then seeks about, with and without the index.
  void expect_in_sync(const std::function<bool(double)>& is_heard = [](double) {
    return true;
  }) const {
    const double length = in_seconds(index->length());
    ASSERT_GE(std::ssize(flashes), std::floor(length) - 1);
    for (const SharedIndex& known : {SharedIndex(), index}) {
      SoundReader reader = sound();
      expect_beeps(reader, 0, length + 1, known, is_heard);
      for (const std::size_t flash : {flashes.size() - 1, flashes.size() / 2, std::size_t{1}}) {
        expect_beeps(reader, flashes[flash] - 0.1, flashes[flash] + 0.3, known, is_heard);
      }
    }
  }

  MediaInfo info;
  SharedIndex index;
  std::vector<double> flashes;
};

constexpr auto quick_h264 = "-c:v libx264 -preset ultrafast -g 20 -bf 2 ";

TEST(SoundReader, PlacesEachCodecsSoundAtItsPicture) {
  for (const auto& [name, options] :
       {std::pair{"aac.mp4", "-c:a aac -ar 44100"},
        {"opus.mkv", "-c:a libopus"},
        {"pcm.avi", "-c:a pcm_s16le -ar 8000 -bf 0"},
        {"surround.ts", "-c:a ac3 -af 'pan=5.1|FC=c0' -output_ts_offset 500"}}) {
    FlashClip(make_clip(fmt::format("beeps-{}", name),
                        flash_source(4) + beep_source(4) + quick_h264 + options))
        .expect_in_sync();
  }
}

TEST(SoundReader, IsSilentWhereTheTrackHasNoSound) {
  const std::string gaps = ",aselect='between(t,1,2.9)+between(t,14,15.9)'";
  for (const char* name : {"gaps.mkv", "gaps.ts"}) {
    FlashClip(make_clip(name, flash_source(28) + beep_source(16, 48000, gaps) + quick_h264 +
                                  "-copyts -c:a ac3 -pes_payload_size 0"))
        .expect_in_sync([](double t) { return (t > 1 && t < 3) || (t > 14 && t < 16); });
  }
}

TEST(SoundReader, DropsSoundBeforeTheFirstFrame) {
  FlashClip(make_clip("early-sound.mkv", flash_source(5) + beep_source(5) + quick_h264 +
                                             "-vf 'select=gte(n\\,20)' -fps_mode vfr -c:a flac"))
      .expect_in_sync();
}

TEST(SoundReader, FollowsJoinedRecordingsThroughChangesOfFormat) {
  const auto part = [](const char* name, const char* options) {
    return read_file(make_clip(name, flash_source(3) + beep_source(3) + quick_h264 + options));
  };
  const std::string first = part("part-a.ts", "-c:a aac");
  const std::string other_format = part("part-b.ts", "-c:a aac -ar 32000 -ac 2");
  const std::string other_streams = part("part-c.ts", "-c:a mp2 -mpegts_start_pid 0x300");
  FlashClip(write_file("joined-beeps.ts", first + other_format + other_streams + first))
      .expect_in_sync();
  FlashClip(write_file("joined-beeps.mkv", part("part-a.mkv", "-c:a flac -ar 22050") +
                                               part("part-b.mkv", "-c:a ac3 -ac 6")))
      .expect_in_sync();
}

/// Two seconds without sound, joined to three with beeps.
std::filesystem::path silent_then_beeps(const std::string& extension) {
  const auto silent = make_clip("silent-part" + extension, flash_source(2) + quick_h264);
  const auto beeps = make_clip("beeping-part" + extension,
                               flash_source(3) + beep_source(3) + quick_h264 + "-c:a mp2");
  return write_file("late-beeps" + extension, read_file(silent) + read_file(beeps));
}

TEST(SoundReader, FindsSoundThatTheFirstOfJoinedRecordingsLacks) {
  for (const char* extension : {".ts", ".mkv"}) {
    FlashClip(silent_then_beeps(extension)).expect_in_sync([](double t) { return t > 2; });
  }
  ASSERT_EQ(blitlens("export " + quoted(silent_then_beeps(".ts")) + " -o late-export.mkv").status,
            0);
  FlashClip(scratch_folder() / "late-export.mkv").expect_in_sync([](double t) { return t > 2; });
}

TEST(SoundReader, FollowsATrackThatMovesToAnotherStream) {
  const std::string clip = flash_source(3) + beep_source(3) + quick_h264 + "-c:a mp2 ";
  const std::string moved = clip + "-streamid 1:0x333 -output_ts_offset 3.1";
  FlashClip(write_file("moved-track.ts", read_file(make_clip("unmoved.ts", clip)) +
                                             read_file(make_clip("moved-sound.ts", moved))))
      .expect_in_sync();
}

TEST(TempoFilter, KeepsTimeAndPitch) {
  const FlashClip clip(make_clip("beeps.mkv", flash_source(4) + beep_source(4) + "-c:a flac"));
  for (const double speed : {0.5, 1.5, 2.0}) {
    SoundReader reader = clip.sound();
    reader.seek({}, clip.index);
    TempoFilter tempo(device_rate, speed);
    std::vector<float> played;
    std::vector<float> block(4800);
    for (int i = 0; i < 100; ++i) {
      reader.read(block);
      std::ranges::copy(tempo.process(block), std::back_inserter(played));
    }
    const std::vector<std::int64_t> beeps = BeepFinder().find(played);
    ASSERT_EQ(beeps.size(), clip.flashes.size());
    for (std::size_t i = 0; i < beeps.size(); ++i) {
      EXPECT_NEAR(static_cast<double>(beeps[i]) / device_rate, clip.flashes[i] / speed, 0.03)
          << speed;
    }
    int rises = 0;  // in 20 ms of the 1 kHz tone
    for (std::int64_t i = beeps[0] + 960; i < beeps[0] + 1920; ++i) {
      rises += played.at(2 * i) < 0 && played.at((2 * i) + 2) >= 0 ? 1 : 0;
    }
    EXPECT_NEAR(rises, 20, 1) << speed;
  }
}

/// Gives a clock `count` buffers of 20 ms, one every `interval`. Returns how far the clock has run.
Duration run_buffers(AudioClock& clock, Clock::time_point& wall, int count, Duration interval) {
  const Clock::time_point before = clock.at(wall);
  for (int i = 0; i < count; ++i) {
    clock.advance(wall + (i % 3) * 2ms, 20ms);
    wall += interval;
  }
  return clock.at(wall) - before;
}

TEST(AudioClock, RunsAtTheDevicesRateUnlessThatStallsOrRaces) {
  AudioClock clock;
  Clock::time_point wall(1h);
  EXPECT_NEAR(in_ms(run_buffers(clock, wall, 30'000, 20'020us)), 600'000, 5);
  EXPECT_NEAR(in_ms(run_buffers(clock, wall, 30'000, 19'980us)), 600'000, 5);

  const Clock::time_point before_stall = clock.at(wall);
  wall += 5s;
  EXPECT_EQ(clock.at(wall), before_stall + 5s);
  EXPECT_NEAR(in_ms(clock.advance(wall, 20ms).jump), 5000, 5);
  EXPECT_EQ(clock.at(wall), before_stall + 5s);

  EXPECT_EQ(run_buffers(clock, wall, 1000, 1ms), 1s);
}

TEST(AudioClock, GoesOnFromWhereItWasHeld) {
  AudioClock clock;
  const Clock::time_point wall(1h);
  clock.hold(wall, wall + 300ms);
  EXPECT_EQ(clock.at(wall + 200ms), wall);
  EXPECT_EQ(clock.at(wall + 350ms), wall + 50ms);
}

class PlaybackTestWithSound : public PlaybackTest {
 protected:
  PlaybackTestWithSound() {
    playback.use_audio_device([own = speaker](const AudioDevice::Fill& fill) {
      if (!own->is_connected) {
        throw Error("unplugged");
      }
      ++own->openings;
      return std::make_unique<FakeDevice>(own, fill);
    });
  }

  static std::filesystem::path beeps() {
    return make_clip("beeps.mkv", flash_source(4) + beep_source(4) + "-c:a flac");
  }
  void play_frames(std::size_t count) {
    const std::size_t before = shown.size();
    run_until([&] { return shown.size() >= before + count; });
  }
  void wait_for_sound() {
    run_until([this] { return playback.status().sound.is_playing; });
  }
  std::vector<std::string> sound_notices() const { return playback.status().sound.notices; }
  void wait_for_notice(const std::string& part) {
    run_until([&] {
      return testing::Value(sound_notices(), testing::ElementsAre(testing::HasSubstr(part)));
    });
  }

  std::shared_ptr<Speaker> speaker = std::make_shared<Speaker>();
};

TEST_F(PlaybackTestWithSound, LoopsWithoutAGap) {
  playback.open({beeps(), 3});
  settled();
  playback.set_loop(FrameRange{3, 9});
  // Seven frames are exactly this many samples, so nothing was added or lost at the loop's end.
  run_until([this] { return speaker->beep_spacing == 7 * device_rate / 25; });
  EXPECT_THAT(sound_notices(), testing::IsEmpty());
}

TEST_F(PlaybackTestWithSound, PlaysSoundThatBeginsInALaterRecording) {
  playback.open({silent_then_beeps(".ts"), 45});
  run_until([this] { return speaker->beeps > 0; });
  EXPECT_THAT(sound_notices(), testing::IsEmpty());
}

TEST_F(PlaybackTestWithSound, PlaysOnWhenTheDeviceStallsOrGoes) {
  playback.open({beeps()});
  wait_for_sound();
  speaker->is_stalled = true;
  wait_for_notice("Playing without sound: the audio device does not respond.");
  playback.seek(50);
  play_frames(3);
  speaker->is_stalled = false;
  const int before = speaker->beeps;
  run_until([&] { return speaker->beeps > before && sound_notices().empty(); });

  speaker->is_connected = false;
  wait_for_notice("Playing without sound: the audio device has been disconnected.");
  play_frames(3);
  speaker->is_connected = true;
  wait_for_sound();
  EXPECT_EQ(speaker->openings, 2);
  EXPECT_EQ(playback.status().sound.problem, "");
  EXPECT_THAT(sound_notices(), testing::IsEmpty());
}

TEST_F(PlaybackTestWithSound, SaysThatATrackCannotBeDecodedAndPlaysOn) {
  std::string bytes = read_file(make_clip(
      "two-tracks.mkv",
      flash_source(4) + beep_source(4) + "-map 0 -map 1 -map 1 -c:a:0 flac -c:a:1 pcm_s16le"));
  bytes.replace(bytes.find("A_FLAC"), 6, "A_NONE");
  playback.open({write_file("unknown-sound.mkv", bytes)});
  wait_for_notice("audio stream 1 is not played");
  playback.seek(30);
  play_frames(3);
  playback.choose_sound_track(2);
  run_until([this] { return speaker->beeps > 0; });
  EXPECT_THAT(sound_notices(), testing::IsEmpty());
}

TEST(SoundPlayer, WaitsForAPictureThatKeepsSlipping) {
  const FlashClip clip(make_clip("tone.mkv", flash_source(4) + "-f lavfi -i sine=d=4 -c:a flac"));
  const auto speaker = std::make_shared<Speaker>();
  SoundPlayer player;
  player.use_device([speaker](const AudioDevice::Fill& fill) {
    return std::make_unique<FakeDevice>(speaker, fill);
  });
  player.set_file(std::make_shared<MediaInfo>(clip.info), false);
  SoundCue cue{.loop = TimeLoop{{}, 4s}, .index = clip.index};
  const auto follow_until = [&](bool slips, const std::function<bool()>& is_done) {
    const auto deadline = Clock::now() + 1min;
    for (; !is_done() && Clock::now() < deadline; std::this_thread::sleep_for(20ms)) {
      cue.at = slips ? player.now() : cue.at;
      player.follow(cue);
    }
    return is_done();
  };
  cue.at = player.now();
  EXPECT_TRUE(follow_until(false, [&] { return speaker->beeps > 0; }));
  EXPECT_TRUE(follow_until(true, [&] { return speaker->quiet_buffers > 30; }));
  EXPECT_TRUE(follow_until(false, [&] { return speaker->quiet_buffers == 0; }));
  EXPECT_THAT(player.status().notices, testing::IsEmpty());
}

TEST(Info, ListsTheAudioStreams) {
  const auto clip = make_clip(
      "listed.mkv", flash_source(0.2) + beep_source(0.2) +
                        "-map 0 -map 1 -map 1 -c:a:0 flac -c:a:1 ac3 -ac:a:1 6 -ar:a:1 44100 "
                        "-metadata:s:2 language=deu -metadata:s:2 title=Commentary "
                        "-disposition:1 0 -disposition:2 default");
  EXPECT_THAT(blitlens("info " + quoted(clip)).out,
              testing::EndsWith("audio      1: flac 48 kHz mono\n"
                                "audio      2: ac3 44.1 kHz 5.1(side), deu, Commentary\n"));
  const auto streams_of = [](const std::filesystem::path& file) {
    return nlohmann::json::parse(blitlens("info --json " + quoted(file)).out).at("audio_streams");
  };
  EXPECT_EQ(streams_of(clip).at(1), nlohmann::json::parse(R"json({
      "index": 2, "codec": "ac3", "sample_rate": 44100, "channels": 6, "layout": "5.1(side)",
      "language": "deu", "title": "Commentary", "default": true})json"));
  EXPECT_EQ(streams_of(counting_clip()), nlohmann::json::array());
}

TEST_F(PlaybackTest, OpensAtATime) {
  for (const auto& [time, frame] : {std::pair{Duration(2010ms), 50}, {1h, 99}, {0s, 0}}) {
    playback.open({.input = counting_clip(), .paused = true, .time = time});
    EXPECT_EQ(settled(), frame);
  }
  EXPECT_THAT(shown, testing::ElementsAre(50, 99, 0));
}

}  // namespace
}  // namespace blitlens::test
