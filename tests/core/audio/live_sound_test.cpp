#include "core/audio/live_sound.hpp"

#include <gmock/gmock.h>

#include "core/audio/live_sound_reader.hpp"
#include "core/audio/sound_player.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/fake_audio_device.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

/// The audio packets of five seconds of beeps, as a live source delivers them.
struct BeepStream {
  BeepStream() {
    Input input(make_clip("live-beeps.ts", flash_source(5) + beep_source(5) +
                                               "-c:v libx264 -preset ultrafast -c:a mp2"));
    input.follows = true;
    LiveDemuxer demuxer(input, {}, {.growth_timeout = {}});
    info = std::make_shared<MediaInfo>(demuxer.info());
    while (std::optional<LivePacket> packet = demuxer.next()) {
      if (!packet->is_video()) {
        packets.push_back(std::move(*packet));
      }
    }
  }

  /// The packet of this number, in a stream that repeats the clip for ever.
  LivePacket at(std::size_t number) const {
    LivePacket packet = packets.at(number % packets.size()).clone();
    packet.source.shift =
        packet.source.shift.value_or(0s) + 5s * static_cast<int>(number / packets.size());
    return packet;
  }
  Duration time_of(std::size_t number) const { return at(number).source.time().value_or(0s); }

  std::shared_ptr<MediaInfo> info;
  std::vector<LivePacket> packets;
};

double flash_time(int second) {
  return flash_frame(second) / 25.0;
}

TEST(LiveSoundReader, ReadsWhatHasArrivedAndSkipsWhatCameTooLate) {
  const BeepStream stream;
  const auto sound = std::make_shared<LiveSound>();
  std::size_t sent = 0;
  const auto send_until = [&](Duration time) {
    for (; stream.time_of(sent) < time; ++sent) {
      sound->add(stream.at(sent));
    }
  };
  LiveSoundReader reader(sound, 0, device_rate);
  BeepFinder finder;
  std::vector<double> beeps;
  const auto read_all = [&](Duration overdue) {
    while (const std::int64_t count = reader.available(1500, overdue)) {
      std::vector<float> samples(count * playback_channels);
      reader.read(samples);
      for (const std::int64_t onset : finder.find(samples)) {
        beeps.push_back(1 + (static_cast<double>(onset) / device_rate));
      }
    }
    return 1 + (static_cast<double>(finder.position()) / device_rate);
  };

  send_until(2s);
  reader.seek(1s, nullptr);
  EXPECT_NEAR(read_all(0s), 2, 0.03);
  EXPECT_DOUBLE_EQ(read_all(3s), 3);
  send_until(4900ms);
  EXPECT_NEAR(read_all(3s), 4.9, 0.03);
  EXPECT_THAT(beeps, testing::Pointwise(testing::DoubleNear(0.012),
                                        {flash_time(1), flash_time(3), flash_time(4)}));
}

TEST(LiveSound, AllowsForRegularDelaysButNotForABacklogAndKeepsOnlyAMinute) {
  const BeepStream stream;
  LiveSound sound;
  const Clock::time_point start(1h);
  std::size_t sent = 0;
  const auto delay_after = [&](Duration until, const std::function<Duration(Duration)>& arrival) {
    for (; stream.time_of(sent) < until; ++sent) {
      LivePacket packet = stream.at(sent);
      packet.arrival = start + arrival(stream.time_of(sent));
      sound.add(packet);
    }
    return in_ms(sound.arrival_of_start(0).value_or(Clock::time_point()) - start);
  };
  EXPECT_NEAR(delay_after(4s, [](Duration time) { return std::max<Duration>(time, 2s); }), 0, 1);
  EXPECT_NEAR(delay_after(9s, [](Duration time) { return (time / 300ms + 1) * 300ms; }), 300, 25);
  EXPECT_NEAR(delay_after(70s, [](Duration time) { return time + 5ms; }), 5, 1);

  LiveSound::Position first = 0;
  const std::optional<SourcePacket> oldest = sound.next(0, first, {});
  EXPECT_NEAR(in_seconds(oldest ? oldest->time().value_or(0s) : 0s), 10, 0.1);
}

TEST(SoundPlayer, JoinsARealTimePictureAfterABacklog) {
  const BeepStream stream;
  const auto speaker = std::make_shared<Speaker>();
  const auto sound = std::make_shared<LiveSound>();
  SoundPlayer player;
  player.use_device([speaker](const AudioDevice::Fill& fill) {
    return std::make_unique<FakeDevice>(speaker, fill);
  });
  stream.info->audio_streams.clear();  // the track is known only from its packets
  player.set_file(stream.info, false, sound);
  player.expect_restart();

  const Clock::time_point start = Clock::now() - 2s;
  const auto is_in_sync = [&] {
    const double heard = in_seconds(speaker->beeped_at.load() - start);
    const double late = heard - flash_time(static_cast<int>(heard));
    return speaker->beeps > 0 && late > -0.05 && late < 0.15;
  };
  for (std::size_t sent = 0; !is_in_sync() && Clock::now() < start + 1min;
       std::this_thread::sleep_for(10ms)) {
    const auto now = Clock::now();
    for (; stream.time_of(sent) < now - start; ++sent) {
      LivePacket packet = stream.at(sent);
      packet.arrival = now;
      sound->add(packet);
    }
    player.add_later_tracks(nullptr);
    const Clock::time_point before = player.now();
    player.follow(SoundCue{.time = Clock::now() - start, .at = before, .is_real_time = true});
  }
  EXPECT_TRUE(is_in_sync());
  EXPECT_THAT(player.status().notices, testing::IsEmpty());
}

}  // namespace
}  // namespace blitlens::test
