#pragma once

#include <filesystem>
#include <string>

#include "core/image/frame.hpp"

namespace blitlens {

/// What a file's header says of its video stream. Frames speak for their own size and format.
struct MediaInfo {
  std::filesystem::path path;
  std::string container;
  std::string codec;
  Ratio frame_rate;                  ///< nominal
  FrameNumber estimated_frames = 0;  ///< 0 if the header gives no hint
};

}  // namespace blitlens
