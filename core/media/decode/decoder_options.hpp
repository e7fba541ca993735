#pragma once

#include <memory>
#include <string>

#include "core/media/decode/frame_pool.hpp"
#include "core/media/decode/nvdec_device.hpp"

namespace blitlens {

struct DecoderOptions {
  std::shared_ptr<const NvdecDevice> nvdec;  ///< null for software decoding
  std::string why_not_nvdec;                 ///< the reason, when `nvdec` is null
  bool insist_on_nvdec = false;              ///< fail rather than fall back to software
  std::shared_ptr<FramePool> pool;           ///< memory for software decoding; may be null
  int frames_held = most_nvdec_frames_held;  ///< the most frames that the caller holds at once
};

/// Which decoder runs, and why. A source's report is empty until it has decoded a frame.
struct DecoderReport {
  bool is_nvdec = false;
  std::string why_not_nvdec;

  bool operator==(const DecoderReport&) const = default;
};

}  // namespace blitlens
