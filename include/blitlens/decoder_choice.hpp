#pragma once

#include <cstdint>

namespace blitlens {

enum class DecoderChoice : std::uint8_t {
  automatic,  ///< NVDEC if it can decode the file, otherwise software
  software,
  nvdec,  ///< NVDEC only; fails instead of falling back to software
};

}  // namespace blitlens
