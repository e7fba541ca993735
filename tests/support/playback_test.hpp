#pragma once

#include <thread>

#include "core/playback/playback.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {

/// A fixture that drives a Playback on the test's thread, and records its frames and notices.
class PlaybackTest : public testing::Test {
 protected:
  void SetUp() override { playback.configure({find_strategy("cpu-upload")}); }

  /// Advances the playback and records each new frame until `is_done`. Throws after two minutes.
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
        throw Error("timed out waiting for playback, which shows frame {}",
                    shown.empty() ? -1 : shown.back());
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  /// Blocks until no open or seek is pending. Returns the frame number that the picture encodes.
  int settled() {
    run_until([this] { return !playback.status().is_opening && !playback.status().is_seeking; });
    return frame_number_from_level(level);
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
