#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/playback/playback.hpp"

namespace blitlens::test {

/// What the user is doing when the trouble begins. All but the first are in mid-play.
enum class Moment : std::uint8_t { switching, playing, seeking, opening };

/// A pipeline that lives through many playbacks, and what the last of them did.
class PlaybackFixture {
 public:
  PlaybackFixture(const Strategy* strategy, DecoderChoice decoder)
      : strategy_(strategy), decoder_(decoder) {}

  /// Starts on the CPU, switches to the strategy, plays, pauses, and steps under the probe. Every
  /// picture has to be that of its number, and none may be left out.
  void play(Moment moment = {}, const std::function<void()>& interfere = [] {});

  std::vector<std::string> notices;
  PlaybackStatus status;
  /// A decoder that reads ahead can be struck later still, with no frame left to meet the fault.
  bool was_injected_before_last_frame = false;

 private:
  // These two return the frame from which it plays on.
  FrameNumber seek_back(Playback& playback);
  FrameNumber open_another(Playback& playback);

  void step_under_probe(Playback& playback);
  void run_until(Playback& playback, const std::function<bool()>& is_done);
  void settle(Playback& playback);

  const Strategy* strategy_;
  DecoderChoice decoder_;
  std::set<FrameNumber> rendered_;
  Pipeline pipeline_{
      {}, Recorder([this](const FrameTimings& timings) { rendered_.insert(timings.frame); })};
  FrameNumber shown_ = 0;
  bool is_idle_ = false;
};

}  // namespace blitlens::test
