#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "blitlens/video.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/shell.hpp"

// What the tests of VideoReader and of VideoWriter share.

namespace blitlens::test {

template <class MemoryFixture>
class VideoFixture : public MemoryFixture {
 protected:
  using Rgba = typename MemoryFixture::View;
  using Planes = YuvPlanes<Rgba>;
  static constexpr bool is_on_host = std::is_same_v<Rgba, cv::Mat>;

  /// The samples of `planes`, packed as in ffmpeg's rawvideo format.
  static std::string samples_of(const Planes& planes) {
    std::string bytes;
    for (const cv::Mat& plane :
         {MemoryFixture::fetch(planes.y()), MemoryFixture::fetch(planes.uv())}) {
      bytes.append(plane.datastart, plane.dataend);
    }
    return bytes;
  }
};
using HostAndDevice = testing::Types<OnHost, OnCuda>;

inline std::string raw_by_ffmpeg(const std::filesystem::path& file, std::string_view pixel_format) {
  return run(fmt::format("ffmpeg -v error -i {} -fps_mode passthrough -pix_fmt {} -f rawvideo -",
                         quoted(file), pixel_format))
      .out;
}

template <class Kind>
std::vector<VideoFrame<Kind>> all_frames(const std::filesystem::path& file) {
  VideoReader<Kind> reader(file);
  std::vector<VideoFrame<Kind>> frames;
  while (auto frame = reader.read()) {
    frames.push_back(std::move(*frame));
  }
  return frames;
}

template <class Kind>
VideoFrame<Kind> read_frame(VideoReader<Kind>& reader) {
  if (auto frame = reader.read()) {
    return *frame;
  }
  throw Error("the reader has ended early");
}

}  // namespace blitlens::test
