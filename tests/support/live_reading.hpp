#pragma once

#include <chrono>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "core/media/decode/live_reader.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"

// Helpers for comparing a live input with the file that it carries.
namespace blitlens::test {

/// Limits that a loaded machine does not reach.
inline constexpr LiveOptions patient_limits{std::chrono::seconds(100), std::chrono::seconds(100)};

inline std::filesystem::path make_fifo(const std::string& name) {
  std::filesystem::path path = scratch_folder() / name;
  mkfifo(path.c_str(), S_IRUSR | S_IWUSR);
  return path;
}

/// 30 frames of H.264 with B-frames and a keyframe every 10, and sound. The extension chooses the
/// container, and `options` are the muxer's.
inline std::filesystem::path streamed_clip(const std::string& name,
                                           const std::string& options = "") {
  const std::filesystem::path master =
      make_clip("streamed-master.mp4",
                test_source(64, 48, 30) +
                    "-f lavfi -i sine=r=16000:d=1.2 -pix_fmt yuv420p -bf 2 -g 10 -sc_threshold 0");
  return make_clip(name, fmt::format("-i {} -c copy {}", quoted(master), options));
}

inline std::vector<Frame> frames_in_file(const Input& input) {
  FrameReader reader(input, {});
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = reader.read(std::ssize(frames))) {
    frames.push_back(std::move(*frame));
  }
  return frames;
}

inline std::vector<Frame> frames_read_by(LiveReader& reader, std::size_t most = SIZE_MAX) {
  std::vector<Frame> frames;
  for (std::optional<Frame> frame; frames.size() < most && (frame = reader.read());) {
    frames.push_back(std::move(*frame));
  }
  return frames;
}

inline std::vector<Frame> frames_read_live(const Input& input, std::size_t most = SIZE_MAX) {
  LiveReader reader(input, {}, {}, patient_limits);
  return frames_read_by(reader, most);
}

/// Compares the pixels, formats and orientations, and the times since the first frame.
inline void expect_same_video(std::span<const Frame> actual, std::span<const Frame> expected) {
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto time = [&](std::span<const Frame> frames) {
      return in_ms(frames[i].presentation.time - frames[0].presentation.time);
    };
    ASSERT_TRUE(actual[i].format() == expected[i].format()) << "frame " << i;
    ASSERT_TRUE(samples_of(actual[i]) == samples_of(expected[i])) << "frame " << i;
    ASSERT_TRUE(actual[i].presentation.orientation == expected[i].presentation.orientation);
    ASSERT_NEAR(time(actual), time(expected), 1) << "frame " << i;
  }
}

/// Matches a call that throws `Thrown` with these words in its message.
template <class Thrown = Error>
auto fails_with(const std::string& words) {
  return testing::ThrowsMessage<Thrown>(testing::HasSubstr(words));
}

/// Requests a stop once the caller has had time to start waiting.
class LateStop {
 public:
  std::stop_token token() const { return source_.get_token(); }
  void schedule() {
    thread_ = std::jthread([this] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      source_.request_stop();
    });
  }

 private:
  std::stop_source source_;
  std::jthread thread_;
};

}  // namespace blitlens::test
