#pragma once

#include <array>
#include <string>

#include "core/image/view.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

inline constexpr std::array jpeg_formats{AV_PIX_FMT_GRAY8, AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P,
                                         AV_PIX_FMT_YUV444P};

/// The bytes of a JPEG file, with the picture's ICC profile. The picture is RGBA8, whose alpha is
/// ignored, or in one of `jpeg_formats` with JPEG's colour: full range, BT.601 and centred chroma.
/// libjpeg does the encoding, because FFmpeg's encoder has neither grey nor the usual quality
/// scale.
std::string encode_jpeg(const HostPicture& picture, int quality, Ratio pixel_aspect = {});

}  // namespace blitlens
