#pragma once

#include <filesystem>
#include <string_view>

namespace blitlens::benchmark {

/// One of the ways in which libmpv can get frames to GL.
struct MpvSetup {
  std::string_view name;
  const char* hwdec = "no";
  bool uses_pbo = false;
};

/// Frames a second that libmpv draws into a 1920x1080 target of the current GL context: unpaced,
/// with its cheapest scaling, and after a warm-up. Throws if it drops a frame, draws nothing, uses
/// another decoder, or comes to the end of the file.
double mpv_fps(const std::filesystem::path& file, const MpvSetup& setup, int warm_up_frames,
               int timed_frames);

}  // namespace blitlens::benchmark
