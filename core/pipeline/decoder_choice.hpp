#pragma once

#include <cstdint>

#include "core/backend/backends.hpp"
#include "core/media/frame_reader.hpp"

namespace blitlens {

enum class DecoderChoice : std::uint8_t {
  automatic,  ///< NVDEC where it can, software otherwise
  software,
  nvdec,  ///< or fail
};

/// Sets NVDEC up on the device that `backends` uses. Throws Unavailable only for `nvdec`.
DecoderOptions decoder_options(DecoderChoice choice, Backends& backends);

}  // namespace blitlens
