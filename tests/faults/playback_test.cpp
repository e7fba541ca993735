// Each CUDA and OpenCL call that playback makes fails in turn, once and for good.

#include "core/pipeline/playback.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/saboteur.hpp"

namespace blitlens::test {
namespace {

enum class Moment : std::uint8_t { switching, playing };

/// A pipeline that lives through many playbacks, and what the last of them did.
class Victim {
 public:
  Victim(const Strategy* strategy, DecoderChoice decoder)
      : strategy_(strategy), decoder_(decoder) {}

  /// Starts on the CPU, switches to the strategy, plays, pauses, and steps under the probe. Every
  /// picture has to be that of its number.
  void play(Moment moment = {}, const std::function<void()>& interfere = [] {}) {
    pipeline_.prober().forget();
    notices.clear();
    rendered_.clear();
    Playback playback(pipeline_,
                      {[] {}, [this](const std::string& line) { notices.push_back(line); }});
    playback.configure({find_strategy("cpu-upload")});
    playback.choose_decoder(decoder_);
    playback.set_speed(Pace::unpaced);
    playback.open({counting_clip(), 0, true});
    settle(playback);

    if (moment == Moment::switching) {
      interfere();
    }
    // Twice inverted is as it was.
    playback.configure({.strategy = strategy_,
                        .filters = {Filter::parse("invert"), Filter::parse("invert")},
                        .inspection = {.counts_levels = true}});
    playback.set_playing(true);
    run_until(playback, [this] { return shown_ >= 5; });
    if (moment == Moment::playing) {
      interfere();
    }
    const FrameNumber far_enough = shown_ + 4;
    run_until(playback, [&] { return shown_ >= far_enough; });
    playback.set_playing(false);
    settle(playback);
    playback.probe(Point{5, 5});
    const FrameNumber next = shown_ + 1;
    playback.step(1);
    settle(playback);

    status = playback.status();
    EXPECT_EQ(shown_, next);
    EXPECT_EQ(status.reading.value_or(PixelReading{}).frame, next);
    EXPECT_EQ(std::ssize(rendered_), *rendered_.rbegin() + 1) << "a frame was left out";
  }

  std::vector<std::string> notices;
  PlaybackStatus status;

 private:
  void run_until(Playback& playback, const std::function<bool()>& is_done) {
    const auto deadline = Clock::now() + std::chrono::seconds(30);
    do {  // NOLINT(cppcoreguidelines-avoid-do-while)
      if (Clock::now() > deadline) {
        throw Error("playback is stuck at frame {}, after: {}", shown_, fmt::join(notices, " | "));
      }
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      is_idle_ = playback.advance() == never;
      pipeline_.swapchain().show([this](const Swapchain::Shown& showing) {
        shown_ = showing.caption.presentation.number;
        if (showing.is_new) {
          EXPECT_EQ(counted_by(showing.texture.read({160, 120, {1, 1}}).at(0, 0)[0]), shown_);
        }
      });
    } while (!is_done());
  }

  void settle(Playback& playback) {
    run_until(playback, [&] {
      return is_idle_ && !playback.status().is_opening && !playback.status().is_seeking;
    });
  }

  const Strategy* strategy_;
  DecoderChoice decoder_;
  std::set<FrameNumber> rendered_;
  Pipeline pipeline_{{},
                     Recorder([this](const Ledger& ledger) { rendered_.insert(ledger.frame); })};
  FrameNumber shown_ = 0;
  bool is_idle_ = false;
};

class PlaybackFaults : public EachStrategy {
 protected:
  static void strike_each_site(DecoderChoice decoder) {
    Victim victim(GetParam(), decoder);
    victim.play();  // what happens only at the first start is for the operations' tests
    // The test pattern meets nearly all sites first, so they are struck later where they can be.
    std::map<Site, Moment> moments;
    for (const Moment moment : {Moment::switching, Moment::playing}) {
      std::optional<Census> census;
      victim.play(moment, [&] { census.emplace(); });
      for (const Site& site : Census::sites()) {
        if (decoder == DecoderChoice::software || !site.is_opencl()) {
          moments[site] = moment;
        }
      }
    }
    ASSERT_THAT(victim.notices, testing::IsEmpty());

    int takeovers = 0;
    for (const auto& [where, moment] : moments) {
      for (const Harm harm : {Harm::once, Harm::for_good}) {
        const Site& site = where;
        SCOPED_TRACE(site.text() + (harm == Harm::once ? " once" : " for good"));
        std::optional<Saboteur> saboteur;
        victim.play(moment, [&] { saboteur.emplace(site, harm); });
        takeovers += victim.notices.empty() ? 0 : 1;
        expect_an_honest_outcome(victim, site, harm, decoder);
      }
    }
    EXPECT_GT(takeovers, std::ssize(moments));
  }

  static void expect_an_honest_outcome(const Victim& victim, const Site& site, Harm harm,
                                       DecoderChoice decoder) {
    const Strategy* last = victim.status.frame.value_or(Caption{}).strategy;
    const bool is_nvdec = victim.status.source.decoder.is_nvdec;
    if (last != GetParam()) {
      EXPECT_THAT(victim.notices,
                  testing::Contains(testing::AllOf(
                      testing::StartsWith(std::string(GetParam()->id)),
                      testing::HasSubstr(fmt::format("Using {} instead", last->id)))));
    }
    if (decoder == DecoderChoice::automatic && !is_nvdec) {
      EXPECT_THAT(victim.notices, testing::Contains(testing::HasSubstr("Decoding in software")));
    }
    if (harm == Harm::for_good && Saboteur::has_struck()) {
      EXPECT_NE(last->api, site.is_opencl() ? Api::opencl : Api::cuda) << last->id;
      EXPECT_TRUE(site.is_opencl() || !is_nvdec);
    }
  }
};

class NvdecFaults : public PlaybackFaults {};

TEST_P(PlaybackFaults, AnotherStrategyTakesOverAtTheSameFrame) {
  strike_each_site(DecoderChoice::software);
}

TEST_P(NvdecFaults, SoftwareTakesOverAtTheSameFrame) {
  if (nvdec_or_skip(pipeline().backends()).nvdec) {
    strike_each_site(DecoderChoice::automatic);
  }
}

std::vector<const Strategy*> strategies_on_devices() {
  std::vector<const Strategy*> all = all_strategies();
  std::erase_if(all, [](const Strategy* one) { return one->api == Api::cpu; });
  return all;
}

INSTANTIATE_TEST_SUITE_P(Each, PlaybackFaults, testing::ValuesIn(strategies_on_devices()),
                         strategy_name);
// One for each way that NVDEC's frames take.
INSTANTIATE_TEST_SUITE_P(Each, NvdecFaults,
                         testing::Values(find_strategy("cuda-texture"),
                                         find_strategy("opencl-texture"), find_strategy("cpu-pbo")),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
