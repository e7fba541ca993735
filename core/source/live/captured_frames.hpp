#pragma once

#include <vector>

#include "core/image/frame.hpp"
#include "core/media/decode/decoder_options.hpp"
#include "core/media/io/media_info.hpp"

namespace blitlens {

/// A few consecutive frames of a live source, which cannot be read twice, for a race.
struct CapturedFrames {
  static constexpr std::size_t most = 6;

  MediaInfo info;
  DecoderReport decoder;
  /// At least one. All have one format, and are either in ordinary host memory or in CUDA memory.
  std::vector<Frame> frames;
  /// False for another process's pictures, which never lie in a strategy's pinned memory.
  bool are_decoded = true;
};

}  // namespace blitlens
