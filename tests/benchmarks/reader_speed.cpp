// Measures VideoReader on the GPU, opening included: frames in order, and frames at random.
// docs/library.md describes the method.

#include <algorithm>
#include <random>
#include <span>

#include <fmt/format.h>

#include "blitlens/video.hpp"
#include "core/base/error.hpp"
#include "core/base/time.hpp"

namespace blitlens::benchmark {
namespace {

using Reader = VideoReader<cuda::View>;
using DeviceFrames = std::vector<VideoFrame<cuda::View>>;

constexpr std::int64_t most_frames = 3000;
constexpr int frames_at_random = 64;

/// Compares a frame with the same frame from a software decoder.
void verify(const std::filesystem::path& file, const VideoFrame<cuda::View>& frame) {
  VideoReader<cv::Mat> reference(file, {.type = CV_8UC3});
  reference.seek(frame.info.number);
  const cv::Mat expected = reference.read().value_or(VideoFrame<cv::Mat>{}).picture;
  cv::Mat picture(expected.size(), expected.type());
  cuda::copy(frame.picture, picture, nullptr).wait();
  if (cv::norm(picture, expected, cv::NORM_INF) > 1) {
    throw Error("frame {} has the wrong pixels", frame.info.number);
  }
}

/// `read` returns the frames that it has kept. The first and last of them are verified.
void time_reading(const std::filesystem::path& file, std::string_view what, std::int64_t count,
                  const auto& read) {
  const auto began = Clock::now();
  Reader reader(file, {.type = CV_8UC3, .decoder = DecoderChoice::nvdec});
  const DeviceFrames kept = read(reader);
  cv::Mat last(kept.back().picture.size(), CV_8UC3);
  cuda::copy(kept.back().picture, last, nullptr).wait();  // which waits for all earlier work
  const double seconds = in_seconds(Clock::now() - began);
  if (!reader.parallel_failure().empty()) {
    throw Error("one decoder went on alone: {}", reader.parallel_failure());
  }
  verify(file, kept.front());
  verify(file, kept.back());
  fmt::print("| {} | {} frames {} | {:.1f} | {} |\n", file.filename().string(), count, what,
             static_cast<double>(count) / seconds, reader.decoders_used());
}

void time_file(const std::filesystem::path& file) {
  const std::int64_t count = std::min(VideoReader<cv::Mat>(file).frame_count(), most_frames);
  time_reading(file, "in order", count, [&](Reader& reader) {
    DeviceFrames kept;
    for (std::int64_t number = 0; number < count; ++number) {
      const auto frame = reader.read();
      if (!frame || frame->info.number != number) {
        throw Error("frame {} is missing", number);
      }
      if (number == count / 2 || number == count - 1) {
        kept.push_back(*frame);
      }
    }
    return kept;
  });

  std::mt19937 random(count);
  std::vector<std::int64_t> numbers(frames_at_random);
  std::ranges::generate(numbers, [&] { return static_cast<std::int64_t>(random() % count); });
  time_reading(file, "at random", frames_at_random,
               [&](Reader& reader) { return reader.read_frames(numbers); });
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {
  try {
    if (argc < 2) {
      throw blitlens::Error("usage: blitlens-reader-speed FILE...");
    }
    blitlens::cuda::View::allocate({1, 1}, CV_8UC4);  // starts CUDA, which is not timed
    fmt::print("| File | Read | Frames a second | Decoders |\n|---|---|--:|--:|\n");
    for (const char* file : std::span(argv, argc).subspan(1)) {
      blitlens::benchmark::time_file(file);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
