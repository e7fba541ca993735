#pragma once

#include <thread>

#include "core/playback/playback.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {

/// A Playback that is turned by hand, and what it has shown and said.
class PlaybackTest : public testing::Test {
 protected:
  void SetUp() override { playback.configure({find_strategy("cpu-upload")}); }

  /// Turns the state machine, and shows each frame, until `is_done`.
  void run_until(const std::function<bool()>& is_done) {
    // On a busy machine PoCL takes half a minute to compile kernels that it has not cached.
    const auto deadline = Clock::now() + std::chrono::minutes(2);
    while (true) {
      playback.advance();
      pipeline.swapchain().show([this](const Swapchain::Shown& showing) {
        if (showing.is_new) {
          picture = showing.texture.read();
          level = picture.at(0, 0)[0];
          metadata = showing.metadata;
          shown.push_back(showing.metadata.presentation.number);
        }
      });
      if (is_done()) {
        return;
      }
      if (Clock::now() > deadline) {
        throw Error("playback did not get there; it shows frame {}",
                    shown.empty() ? -1 : shown.back());
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  /// The number read off the picture, once nothing is under way.
  int settled() {
    run_until([this] { return !playback.status().is_opening && !playback.status().is_seeking; });
    return counted_by(level);
  }

  Pipeline pipeline;
  std::vector<std::string> notices;
  Playback playback{pipeline,
                    {[] {}, [this](const std::string& line) { notices.push_back(line); }}};
  std::vector<FrameNumber> shown;
  FrameMetadata metadata;
  Image picture;
  int level = 0;
};

}  // namespace blitlens::test
