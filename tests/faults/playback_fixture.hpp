#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/playback/playback.hpp"
#include "tests/support/clips.hpp"

namespace blitlens::test {

/// What the user is doing when the fault is injected. All but `switching` happen during playback.
enum class Moment : std::uint8_t { switching, playing, seeking, opening };

/// A pipeline that is reused for many playbacks, and the results of the latest playback.
class PlaybackFixture {
 public:
  /// `clip` must have the pictures of the counting clip.
  PlaybackFixture(const Strategy* strategy, DecoderChoice decoder,
                  std::filesystem::path clip = counting_clip())
      : strategy_(strategy), decoder_(decoder), clip_(std::move(clip)) {}

  /// Starts on the CPU, switches to the strategy, plays, pauses, and steps with the pixel probe on.
  /// Calls `at_moment` at `moment`. Checks that each picture matches its frame number, and that no
  /// frame is skipped.
  void play(Moment moment = {}, const std::function<void()>& at_moment = [] {});

  std::vector<std::string> notices;
  PlaybackStatus status;
  /// Whether the fault was injected before the last frame. A decoder that reads ahead can hit the
  /// fault later, when no frame is left to trigger a fallback.
  bool was_injected_before_last_frame = false;

 private:
  // These two functions return the frame from which playback continues.
  FrameNumber seek_back(Playback& playback);
  FrameNumber open_another(Playback& playback);

  void step_with_probe(Playback& playback);
  void run_until(Playback& playback, const std::function<bool()>& is_done);
  void settle(Playback& playback);

  const Strategy* strategy_;
  DecoderChoice decoder_;
  std::filesystem::path clip_;
  std::set<FrameNumber> rendered_;
  Pipeline pipeline_{
      {}, Recorder([this](const FrameTimings& timings) { rendered_.insert(timings.frame); })};
  FrameNumber shown_ = 0;
  bool is_idle_ = false;
};

}  // namespace blitlens::test
