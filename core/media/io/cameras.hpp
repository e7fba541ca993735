#pragma once

#include <filesystem>
#include <string>
#include <vector>

struct AVInputFormat;

namespace blitlens {

struct Camera {
  std::filesystem::path path;  ///< such as /dev/video0
  std::string name;
};

/// The V4L2 devices, in the order of their numbers. Opens none of them, and never blocks.
std::vector<Camera> list_cameras(const std::filesystem::path& classes = "/sys/class/video4linux");

/// FFmpeg's V4L2 demuxer. The first call loads libavdevice, which is not linked because it brings
/// in SDL, X11 and many other libraries. Throws if it is not installed.
const AVInputFormat& camera_format();

}  // namespace blitlens
