// Tests the playback of pictures that another program sends.
#include <atomic>
#include <future>

#include <gmock/gmock.h>

#include "core/playback/player.hpp"
#include "core/race/race.hpp"
#include "core/source/blocking_source.hpp"
#include "core/source/live/live_tap.hpp"
#include "tests/core/playback/live_playback_fixture.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(LivePlayback, ShowsTheNewestFrameAndStepsBackThroughTheCache) {
  open_sender();
  EXPECT_EQ(level, 10);
  for (const int value : {20, 30, 40}) {
    sender->send(static_cast<std::uint8_t>(value));
  }
  settled();
  EXPECT_THAT(shown, ElementsAre(0, 3));
  EXPECT_EQ(playback.status().dropped, 2);

  playback.set_playing(false);
  settled();
  sender->send(50, {20, 12});
  settled();
  EXPECT_EQ(level, 40);
  EXPECT_EQ(live().received, 5);
  playback.step(-1);
  settled();
  EXPECT_EQ(level, 30);
  playback.configure({find_strategy("cpu-pbo"), {Filter::parse("difference")}});
  playback.probe(Point{1, 1});
  settled();
  EXPECT_EQ(level, 10);
  EXPECT_TRUE(playback.status().reading);

  playback.configure({find_strategy("cpu-upload")});
  playback.set_playing(true);
  run_until([this] { return level == 50; });
  EXPECT_EQ(metadata.source.size, (Size{20, 12}));
  EXPECT_EQ(playback.status().dropped, 2);
  pipeline.finish();
  EXPECT_EQ(playback.advance(), never) << "a silent sender costs nothing";
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, TheDefaultCacheStopsGrowing) {
  open_sender();
  for (int i = 0; i < 400; ++i) {
    sender->send(20);
  }
  settled();
  EXPECT_THAT(playback.status().source.cache.runs, ElementsAre(FrameRange{101, 400}));
}

TEST_F(LivePlayback, TheLastPictureOfASenderStays) {
  sender->send(77);
  sender->finish();
  playback.configure({.strategy = find_strategy("cpu-upload"), .deinterlace = Deinterlace::frame});
  playback.open({.input = Input("sender"), .producer = sender});
  run_until_state(Connection::ended);
  playback.choose_decoder(DecoderChoice::software);
  playback.open({.input = Input("sender"), .id = 5, .producer = sender});
  playback.configure({find_strategy("cpu-upload"), {Filter::parse("invert")}});
  settled();
  EXPECT_EQ(level, 255 - 77);
  EXPECT_EQ(playback.status().request_id, 5U);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, ASenderIsRecordedAndCapturedWithoutBeingOpenedAgain) {
  open_sender();
  BlockingSource recording(playback.status().source.tap->open({}), {});
  for (const int value : {20, 30, 40}) {
    sender->send(static_cast<std::uint8_t>(value));
  }
  settled();
  EXPECT_EQ(playback.capture()->frames.size(), 4U);

  playback.open({counting_clip(), 0, true});
  settled();
  for (const int value : {20, 30, 40}) {
    EXPECT_EQ(*std::get<HostPicture>(recording.take().picture).planes[0].start, value);
  }
  EXPECT_FALSE(recording.take({}));
}

TEST_F(LivePlayback, ThePlayerMeasuresTheTimeFromArrivalToScreen) {
  Player player(context_factory(), {[] {}, [](const std::string& text) { ADD_FAILURE() << text; }});
  const auto start = Clock::now();
  sender->send(1);
  player.post([this](Playback& own) {
    own.configure({find_strategy("cpu-upload")});
    own.open({.input = Input("sender"), .producer = sender});
  });
  run_until([&] { return player.status().frame.has_value(); });
  EXPECT_FALSE(player.status().latency);
  player.show([](const Swapchain::Shown& /*frame*/) { std::this_thread::sleep_for(20ms); });
  EXPECT_THAT(player.status().latency, testing::Optional(testing::AllOf(
                                           testing::Ge(20ms), testing::Le(Clock::now() - start))));
}

}  // namespace
}  // namespace blitlens::test
