#pragma once

#include "blitlens/decoder_choice.hpp"
#include "core/backends/common/backends.hpp"
#include "core/media/index/frame_reader.hpp"

namespace blitlens {

/// Sets up NVDEC on the device that `backends` uses. If NVDEC is unavailable, throws Unavailable
/// for DecoderChoice::nvdec, and otherwise returns options for software decoding.
DecoderOptions decoder_options(DecoderChoice choice, Backends& backends);

}  // namespace blitlens
