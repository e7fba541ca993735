#include "core/media/encode/sample_format.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

#include <fmt/ranges.h>

#include "core/base/nearest_name.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/encode/gif_encoder.hpp"
#include "core/media/encode/jpeg_encoder.hpp"
#include "core/media/encode/tiff_encoder.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {
namespace {

const AVPixFmtDescriptor* descriptor_named(std::string_view name) {
  return av_pix_fmt_desc_get(av_get_pix_fmt(std::string(name).c_str()));
}

bool has_flag(const AVPixFmtDescriptor& format, std::uint64_t flags) {
  return (format.flags & flags) != 0;
}

/// Empty for palettes, single bits, RGB565 and the like.
std::optional<SampleFormat> samples_in(const AVPixFmtDescriptor& format) {
  const int depth = format.comp[0].depth;
  if (has_flag(format, AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_HWACCEL) ||
      depth < 8 || std::string_view(format.name).starts_with("xyz")) {
    return std::nullopt;
  }
  const ColourModel of_three =
      has_flag(format, AV_PIX_FMT_FLAG_RGB) ? ColourModel::rgb : ColourModel::yuv;
  return SampleFormat{.model = format.nb_components < 3 ? ColourModel::grey : of_three,
                      .subsampling{1 << format.log2_chroma_w, 1 << format.log2_chroma_h},
                      .depth = depth,
                      .is_float = has_flag(format, AV_PIX_FMT_FLAG_FLOAT),
                      .has_alpha = has_flag(format, AV_PIX_FMT_FLAG_ALPHA)};
}

std::span<const AVPixelFormat> formats_taken_by(const Codec& codec) {
  if (codec.name == "tiff") {
    return tiff_formats;
  }
  if (codec.name == "jpeg") {
    return jpeg_formats;
  }
  if (codec.name == "gif") {
    return gif_formats;
  }
  const AVCodec* encoder = avcodec_find_encoder_by_name(std::string(codec.software).c_str());
  if (encoder == nullptr) {
    return {};
  }
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* listed = nullptr;
  avcodec_get_supported_config(nullptr, encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &listed, nullptr);
  const auto* first = static_cast<const AVPixelFormat*>(listed);
#else
  const AVPixelFormat* first = encoder->pix_fmts;
#endif
  std::size_t count = 0;
  while (first != nullptr && first[count] != AV_PIX_FMT_NONE) {
    ++count;
  }
  return {first, count};
}

/// Leaves out what only some versions of the encoder offer, and few programs read.
bool is_established(const Codec& codec, const SampleFormat& samples) {
  if (samples.is_float) {
    return samples.depth == 32 && codec.holds_floats();
  }
  return !samples.has_alpha || !codec.has_rate_control() ||
         (codec.name == "vp9" && samples == webm_alpha_samples);
}

}  // namespace

SampleFormat samples_of_source(const Frame& frame) {
  const PixelFormat& pixel = frame.format().pixel;
  SampleFormat samples{.subsampling = pixel.subsampling,
                       .depth = pixel.depth,
                       .is_float = pixel.is_float,
                       .has_alpha = pixel.has_alpha()};
  if (!pixel.is_rgb()) {
    samples.model = pixel.has_chroma() ? ColourModel::yuv : ColourModel::grey;
  } else if (const AVPixFmtDescriptor* coded = descriptor_named(frame.coding.pixel_format);
             coded != nullptr && !has_flag(*coded, AV_PIX_FMT_FLAG_PAL)) {
    samples.model = coded->nb_components < 3 ? ColourModel::grey : ColourModel::rgb;
    samples.has_alpha = samples.has_alpha && has_flag(*coded, AV_PIX_FMT_FLAG_ALPHA);
  }
  return samples;
}

PixelFormat EncoderFormat::pixel() const {
  const AVPixFmtDescriptor& format = *descriptor_named(name);
  const std::span component(format.comp);
  PixelFormat pixel{.subsampling = samples.subsampling,
                    .depth = samples.depth,
                    .shift = component[0].shift,
                    .is_float = samples.is_float};
  if (samples.model == ColourModel::rgb && !has_flag(format, AV_PIX_FMT_FLAG_PLANAR)) {
    const bool has_four = component[0].step == 4 * pixel.sample_bytes();
    if (component[0].offset == 0) {
      pixel.layout = has_four ? Layout::rgba : Layout::rgb;
    } else {
      pixel.layout = has_four ? Layout::bgra : Layout::bgr;
    }
    return pixel;
  }
  pixel.has_alpha_plane = samples.has_alpha;
  if (samples.model == ColourModel::grey) {
    pixel.layout = samples.has_alpha ? Layout::planar : Layout::grey;
  } else if (samples.model == ColourModel::rgb) {
    pixel.layout = Layout::gbr;
  } else {
    pixel.layout = component[1].plane == component[2].plane ? Layout::semi_planar : Layout::planar;
  }
  return pixel;
}

std::vector<EncoderFormat> formats_of(const Codec& codec) {
  std::vector<EncoderFormat> formats;
  for (const AVPixelFormat id : formats_taken_by(codec)) {
    const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(id);
    const std::optional<SampleFormat> samples = samples_in(format);
    if (samples && is_established(codec, *samples) &&
        !std::string_view(format.name).starts_with("yuvj") &&
        std::ranges::count(formats, *samples, &EncoderFormat::samples) == 0) {
      formats.push_back({format.name, *samples});
    }
  }
  return formats;
}

EncoderFormat format_named(const Codec& codec, std::string_view typed) {
  const std::string name = pixel_format_named(typed);
  const std::vector<EncoderFormat> formats = formats_of(codec);
  const std::vector<std::string_view> names = names_in(formats, &EncoderFormat::name);
  const AVPixFmtDescriptor* named = descriptor_named(name);
  if (named == nullptr) {
    throw Error("there is no pixel format '{}'{}; {} holds {}", typed, did_you_mean(name, names),
                codec.title, fmt::join(names, ", "));
  }
  const std::optional<SampleFormat> samples = samples_in(*named);
  const auto found = std::ranges::find(formats, samples, &EncoderFormat::samples);
  if (found == formats.end()) {
    throw Error("{} cannot hold {}; it holds {}", codec.title, name, fmt::join(names, ", "));
  }
  return *found;
}

EncoderFormat nearest_format(std::span<const EncoderFormat> formats, const SampleFormat& wanted) {
  return std::ranges::min(formats, {}, [&](const EncoderFormat& format) {
    const SampleFormat& has = format.samples;
    // The losses, from the gravest down, and then the waste.
    return std::tuple(
        wanted.model != ColourModel::grey && has.model == ColourModel::grey,
        wanted.has_alpha && !has.has_alpha, std::max(wanted.precision() - has.precision(), 0),
        has.has_less_chroma_than(wanted), has.model != wanted.model, has.model == ColourModel::yuv,
        has.has_alpha, has.precision(), -has.subsampling.width * has.subsampling.height);
  });
}

}  // namespace blitlens
