#pragma once

#include <filesystem>
#include <string_view>

namespace blitlens::benchmark {

/// A libmpv configuration for decoding frames and getting them to GL.
struct MpvSetup {
  std::string_view name;
  const char* hwdec = "no";
  bool uses_pbo = false;
};

/// Measures the rate at which libmpv draws frames into a 1920x1080 target in the current GL
/// context: unpaced, with its cheapest scaling, and after a warm-up. Throws if libmpv drops a
/// frame, draws nothing, uses a different decoder, or reaches the end of the file.
double mpv_fps(const std::filesystem::path& file, const MpvSetup& setup, int warm_up_frames,
               int timed_frames);

}  // namespace blitlens::benchmark
