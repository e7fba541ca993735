#include "tests/faults/playback_fixture.hpp"

#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tests/support/fault_injector.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

void PlaybackFixture::play(Moment moment, const std::function<void()>& at_moment) {
  pipeline_.prober().forget();
  notices.clear();
  rendered_.clear();
  Playback playback(pipeline_,
                    {[] {}, [this](const std::string& line) { notices.push_back(line); }});
  playback.configure({find_strategy("cpu-upload")});
  playback.choose_decoder(decoder_);
  playback.set_speed(Pace::unpaced);
  playback.open({clip_, 0, true});
  settle(playback);

  if (moment == Moment::switching) {
    at_moment();
  }
  // Inverting twice leaves the picture unchanged.
  playback.configure({.strategy = strategy_,
                      .filters = {Filter::parse("invert"), Filter::parse("invert")},
                      .inspection = {.analyses = {Analysis::histogram}}});
  playback.set_playing(true);
  run_until(playback, [&] { return shown_ >= (moment == Moment::seeking ? 15 : 5); });
  if (moment != Moment::switching) {
    at_moment();
  }
  FrameNumber first = 0;
  if (moment == Moment::seeking) {
    first = seek_back(playback);
  } else if (moment == Moment::opening) {
    first = open_another(playback);
  }

  const FrameNumber far_enough = shown_ + 4;
  run_until(playback, [&] { return shown_ >= far_enough; });
  playback.set_playing(false);
  settle(playback);
  playback.probe(Point{5, 5});
  // The probe makes its own CUDA calls, to fetch NVDEC's samples.
  step_with_probe(playback);
  was_injected_before_last_frame = FaultInjector::has_injected();
  step_with_probe(playback);

  EXPECT_EQ(*rendered_.begin(), first);
  EXPECT_EQ(std::distance(rendered_.begin(), rendered_.upper_bound(shown_)), shown_ + 1 - first)
      << "a frame was left out";
}

void PlaybackFixture::step_with_probe(Playback& playback) {
  const FrameNumber next = shown_ + 1;
  playback.step(1);
  settle(playback);
  status = playback.status();
  EXPECT_EQ(shown_, next);
  EXPECT_EQ(status.reading.value_or(PixelReading{}).frame, next);
}

/// Seeks to a cached frame, which starts rendering while the previous frame may still be in flight.
FrameNumber PlaybackFixture::seek_back(Playback& playback) {
  constexpr FrameNumber target = 2;
  const FrameNumber before = shown_;
  rendered_.clear();
  playback.seek(target);
  run_until(playback, [&] { return shown_ < before; });
  return target;
}

/// Opens a clip of a different size, so that every buffer is reallocated.
FrameNumber PlaybackFixture::open_another(Playback& playback) {
  constexpr FrameNumber start = 30;
  const auto clip = make_clip("counting-larger.mp4", "-i " + quoted(counting_clip()) +
                                                         " -s 352x288 -c:v libx264 -qp 1 -g 10");
  playback.open({clip, start, true});
  settle(playback);
  EXPECT_EQ(playback.status().frame.value_or(FrameMetadata{}).source.size, (Size{352, 288}));
  EXPECT_EQ(shown_, start);
  rendered_ = {shown_};
  playback.set_playing(true);
  return start;
}

void PlaybackFixture::run_until(Playback& playback, const std::function<bool()>& is_done) {
  const auto deadline = Clock::now() + std::chrono::minutes(2);
  do {  // NOLINT(cppcoreguidelines-avoid-do-while)
    if (Clock::now() > deadline) {
      throw Error("playback is stuck at frame {}, after: {}", shown_, fmt::join(notices, " | "));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    is_idle_ = playback.advance() == never;
    pipeline_.swapchain().show([this](const Swapchain::Shown& showing) {
      shown_ = showing.metadata.presentation.number;
      if (showing.is_new) {
        EXPECT_EQ(frame_number_from_level(showing.texture.read({160, 120, {1, 1}}).at(0, 0)[0]),
                  shown_);
      }
    });
  } while (!is_done());
}

void PlaybackFixture::settle(Playback& playback) {
  run_until(playback, [&] {
    return is_idle_ && !playback.status().is_opening && !playback.status().is_seeking;
  });
}

}  // namespace blitlens::test
