#pragma once

#include <array>
#include <string>

#include "core/media/encode/stream_shape.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

inline constexpr std::array tiff_formats{AV_PIX_FMT_GRAY8,   AV_PIX_FMT_YA8,     AV_PIX_FMT_RGB24,
                                         AV_PIX_FMT_RGBA,    AV_PIX_FMT_GRAY16,  AV_PIX_FMT_YA16,
                                         AV_PIX_FMT_RGB48,   AV_PIX_FMT_RGBA64,  AV_PIX_FMT_GRAYF32,
                                         AV_PIX_FMT_GBRPF32, AV_PIX_FMT_GBRAPF32};

/// The bytes of a TIFF file, for a frame in one of `tiff_formats`. It uses libtiff, because
/// FFmpeg's encoder writes neither floats nor ICC profiles.
std::string encode_tiff(const AVFrame& frame, const StreamShape& shape);

}  // namespace blitlens
