// blitlens-reader-speed [--timeline] FILE COUNT|NUMBER,NUMBER...
//
// Prints the frames a second at which VideoReader delivers BGR frames on the GPU: the first COUNT
// in order, or a list at once. Opening the file is timed, and starting CUDA and NVDEC's library is
// not. --timeline then reads the frames again, and shows when each decoder worked.

#include <algorithm>
#include <numeric>
#include <sstream>

#include "blitlens/video.hpp"
#include "core/base/error.hpp"
#include "core/base/time.hpp"
#include "tests/benchmarks/figure.hpp"
#include "tests/benchmarks/reader_timeline.hpp"

namespace blitlens::benchmark {
namespace {

using Reader = VideoReader<cuda::View>;
using DeviceFrames = std::vector<VideoFrame<cuda::View>>;

Reader open_reader(const std::filesystem::path& file) {
  return Reader(file, {.type = CV_8UC3, .decoder = DecoderChoice::nvdec});
}

/// Compares frames with the same frames from a software decoder.
void verify(const std::filesystem::path& file, const DeviceFrames& frames) {
  VideoReader<cv::Mat> reference(file, {.type = CV_8UC3});
  for (const VideoFrame<cuda::View>& frame : frames) {
    reference.seek(frame.info.number);
    const cv::Mat expected = reference.read().value_or(VideoFrame<cv::Mat>{}).picture;
    cv::Mat picture(expected.size(), expected.type());
    cuda::copy(frame.picture, picture, nullptr).wait();
    if (cv::norm(picture, expected, cv::NORM_INF) > 1) {
      throw Error("frame {} has the wrong pixels", frame.info.number);
    }
  }
}

/// Returns only a frame from the middle and the last.
DeviceFrames read_in_order(Reader& reader, const std::vector<std::int64_t>& numbers) {
  DeviceFrames kept;
  for (const std::int64_t number : numbers) {
    const auto frame = reader.read();
    if (!frame || frame->info.number != number) {
      throw Error("frame {} is missing", number);
    }
    if (number == (numbers.back() / 2) || number == numbers.back()) {
      kept.push_back(*frame);
    }
  }
  return kept;
}

DeviceFrames read_at_once(Reader& reader, const std::vector<std::int64_t>& numbers) {
  DeviceFrames frames = reader.read_frames(numbers);
  if (!std::ranges::equal(frames, numbers, {}, [](const auto& one) { return one.info.number; })) {
    throw Error("the frames are not those of the list");
  }
  return frames;
}

void time_reading(const std::filesystem::path& file, const Reading& reading) {
  open_reader(file).read();

  const auto began = Clock::now();
  Reader reader = open_reader(file);
  const DeviceFrames kept = reading.is_in_order ? read_in_order(reader, reading.numbers)
                                                : read_at_once(reader, reading.numbers);
  cv::Mat pixel;
  cuda::copy(kept.back().picture({0, 0, 1, 1}), pixel, nullptr).wait();  // and all earlier work
  const double seconds = in_seconds(Clock::now() - began);
  if (!reader.parallel_failure().empty()) {
    throw Error("one decoder went on alone: {}", reader.parallel_failure());
  }
  verify(file, {kept.front(), kept.back()});
  print_figure("Blitlens", static_cast<double>(reading.numbers.size()) / seconds);
  print_figure("seconds", seconds);
  print_figure("decoders", reader.decoders_used());
}

Reading parse_reading(const std::string& text) {
  Reading reading{.is_in_order = text.find(',') == std::string::npos};
  if (reading.is_in_order) {
    reading.numbers.resize(std::max(std::stoi(text), 1));
    std::iota(reading.numbers.begin(), reading.numbers.end(), 0);
    return reading;
  }
  std::istringstream items(text);
  for (std::string item; std::getline(items, item, ',');) {
    reading.numbers.push_back(std::stoi(item));
  }
  return reading;
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    std::vector<std::string> arguments(argv + 1, argv + argc);
    const bool wants_timeline = std::erase(arguments, "--timeline") > 0;
    if (arguments.size() != 2) {
      throw Error("usage: blitlens-reader-speed [--timeline] FILE COUNT|NUMBER,NUMBER...");
    }
    const benchmark::Reading reading = benchmark::parse_reading(arguments[1]);
    benchmark::time_reading(arguments[0], reading);
    if (wants_timeline) {
      benchmark::print_timeline(arguments[0], reading);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
