#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/image/frame.hpp"

namespace blitlens {

struct Codec;

enum class ColourModel : std::uint8_t { grey, rgb, yuv };

/// Which samples a picture has, however they are laid out in memory. NV12 and yuv420p have the same
/// ones, and so can be turned into each other without loss.
struct SampleFormat {
  ColourModel model = ColourModel::rgb;
  Size subsampling{1, 1};
  int depth = 8;
  bool is_float = false;
  bool has_alpha = false;

  /// Orders formats by the values that they hold. Half floats exceed the range of any integer.
  int precision() const { return is_float ? 32 : depth; }
  /// Whether any direction has fewer chroma samples than in `other`.
  bool has_less_chroma_than(const SampleFormat& other) const {
    return subsampling.width > other.subsampling.width ||
           subsampling.height > other.subsampling.height;
  }
  /// Whether a chroma sample covers four pixels in a row, as in 4:1:1 and 4:1:0.
  bool has_quarter_chroma() const { return subsampling.width > 2 || subsampling.height > 2; }
  bool operator==(const SampleFormat&) const = default;
};

/// The only samples with alpha that browsers decode from WebM.
inline constexpr SampleFormat webm_alpha_samples{
    .model = ColourModel::yuv, .subsampling{2, 2}, .has_alpha = true};

/// The samples that the frame had in its file, without the channels that repacking to RGBA adds.
SampleFormat samples_of_source(const Frame& frame);

/// A pixel format that an encoder takes.
struct EncoderFormat {
  std::string_view name;  ///< FFmpeg's name, in static storage
  SampleFormat samples;

  /// The layout in which the backends write these samples. It is the format's own, apart from the
  /// byte order. Grey with alpha is the exception, and is written as the Y and A of YUVA 4:4:4.
  PixelFormat pixel() const;
  bool operator==(const EncoderFormat&) const = default;
};

/// The formats that the codec's software encoder takes, one for each kind of samples. Empty if
/// FFmpeg was built without that encoder.
std::vector<EncoderFormat> formats_of(const Codec& codec);
/// The codec's format that has the samples of the named one, such as bgr0 for rgb24 in FFV1. Throws
/// an Error that lists the formats if there is none.
EncoderFormat format_named(const Codec& codec, std::string_view typed);
/// The format that loses least of `wanted`, and among those the smallest. `formats` is not empty.
EncoderFormat nearest_format(std::span<const EncoderFormat> formats, const SampleFormat& wanted);

}  // namespace blitlens
