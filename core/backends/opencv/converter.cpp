#include "core/backends/opencv/converter.hpp"

#include <span>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/packed.hpp"
#include "core/filters/conversion.hpp"

namespace blitlens::opencv {
namespace {

enum CurveIndex : std::uint8_t { light_curve, ootf_curve, roll_off_curve, level_curve };

void upload(kernels::Curve curve, cv::UMat& table) {
  cv::Mat(1, std::size(curve.at), CV_32F, std::data(curve.at)).copyTo(table);
}

}  // namespace

void Converter::convert(const UMatPicture& source, const cv::UMat& target) {
  const cv::UMat& y = source.planes[0];
  if (source.format.pixel.layout == Layout::rgba) {
    y.copyTo(target);
    return;
  }
  if (source.format.pixel.is_packed()) {
    cv::cvtColor(y, target, cpu::code_to_rgba(source.format.pixel));
    return;
  }
  const kernels::Conversion c = conversion_for(source.format);
  if (source.format.pixel.layout != Layout::grey) {
    upsample_chroma(source, c);
  }
  const SharedToneMap map = tone_map_for(source.format.colour);
  for (std::size_t i = 0; const kernels::ChannelMix& channel : {c.red, c.green, c.blue}) {
    mix(y, channel, map ? light_.at(i) : rgba_[i], map ? CV_32F : CV_8U);
    ++i;
  }
  if (map) {
    tone_map(map);
  }

  if (source.format.pixel.has_alpha_plane) {
    source.planes[alpha_plane].convertTo(rgba_[3], CV_8U, c.alpha_gain);
  } else if (!is_opaque_ || rgba_[3].size() != y.size()) {
    rgba_[3] = cv::UMat(y.size(), CV_8U, cv::Scalar(255));
  }
  is_opaque_ = !source.format.pixel.has_alpha_plane;
  cv::merge(rgba_, target);
}

void Converter::upsample_chroma(const UMatPicture& source, const kernels::Conversion& conversion) {
  // cv::warpAffine is used because cv::resize supports only centre-sited chroma. On a UMat,
  // warpAffine supports only a constant border, so a replicated border is added first.
  const cv::Matx23d to_bordered(conversion.across.scale, 0, conversion.across.offset + 1,  //
                                0, conversion.down.scale, conversion.down.offset + 1);
  for (int i = 0; Chroma & chroma : chroma_) {
    const cv::UMat* stored = &chroma.stored;
    if (source.format.pixel.layout == Layout::semi_planar) {
      cv::extractChannel(source.planes[1], chroma.stored, i);
    } else {
      stored = &source.planes.at(1 + i);
    }
    if (source.format.pixel.subsampling == Size{1, 1}) {
      stored->convertTo(chroma.full, CV_32F);
    } else {
      cv::copyMakeBorder(*stored, chroma.bordered, 1, 1, 1, 1, cv::BORDER_REPLICATE);
      chroma.bordered.convertTo(chroma.floats, CV_32F);
      cv::warpAffine(chroma.floats, chroma.full, to_bordered, source.planes[0].size(),
                     cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    }
    ++i;
  }
}

/// Computes one of R, G and B from Y, U and V, skipping the terms whose weight is zero.
void Converter::mix(const cv::UMat& y, const kernels::ChannelMix& channel, cv::UMat& result,
                    int depth) {
  const cv::UMat& u = chroma_[0].full;
  const cv::UMat& v = chroma_[1].full;
  if (channel.u != 0 && channel.v != 0) {
    cv::addWeighted(u, channel.u, v, channel.v, channel.bias, partial_);
    cv::addWeighted(y, channel.y, partial_, 1, 0, result, depth);
  } else if (channel.u != 0 || channel.v != 0) {
    cv::addWeighted(y, channel.y, channel.u != 0 ? u : v, channel.u + channel.v, channel.bias,
                    result, depth);
  } else {
    y.convertTo(result, depth, channel.y, channel.bias);
  }
}

// The steps of filters/kernels/tone.h, each on the whole picture.
void Converter::tone_map(const SharedToneMap& map) {
  if (tone_map_ != map) {
    tone_map_ = map;
    upload(map->light, curves_[light_curve]);
    upload(map->ootf, curves_[ootf_curve]);
    upload(map->roll_off, curves_[roll_off_curve]);
    upload(map->level, curves_[level_curve]);
  }
  const auto scale_light_by = [this](const cv::UMat& gain) {
    for (cv::UMat& channel : light_) {
      cv::multiply(channel, gain, channel);
    }
  };

  for (cv::UMat& channel : light_) {
    look_up(curves_[light_curve], channel, 1 / 255.0, channel);
  }
  if (map->luminance[0] > 0) {
    weigh(std::data(map->luminance), work_);
    cv::pow(work_, 0.25, work_);
    look_up(curves_[ootf_curve], work_, 1, gain_);
    scale_light_by(gain_);
  }

  cv::max(light_[0], light_[1], brightest_);
  cv::max(light_[2], brightest_, brightest_);
  cv::sqrt(brightest_, work_);
  look_up(curves_[roll_off_curve], work_, std::sqrt(map->inverse_peak), gain_);
  cv::max(brightest_, cv::Scalar(1), brightest_);
  cv::divide(1, brightest_, work_);
  cv::min(gain_, work_, gain_);
  scale_light_by(gain_);

  for (std::size_t i = 0; i < light_.size(); ++i) {
    weigh(std::span(map->gamut).subspan(3 * i).data(), work_);
    cv::max(work_, cv::Scalar(0), work_);
    cv::sqrt(work_, work_);
    look_up(curves_[level_curve], work_, 1, gain_);
    gain_.convertTo(rgba_[i], CV_8U);
  }
}

void Converter::weigh(const float* weights, cv::UMat& result) {
  cv::addWeighted(light_[0], weights[0], light_[1], weights[1], 0, result);
  cv::scaleAdd(light_[2], weights[2], result, result);
}

/// Evaluates a curve at each pixel. cv::LUT takes only 8-bit input, so the curve is stored as a
/// one-row image and sampled with cv::remap.
void Converter::look_up(const cv::UMat& curve, const cv::UMat& arguments, double scale,
                        cv::UMat& result) {
  if (first_row_.size() != arguments.size()) {
    first_row_ = cv::UMat::zeros(arguments.size(), CV_32F);
  }
  arguments.convertTo(column_, CV_32F, scale * double{kernels::curve_steps});
  cv::remap(curve, result, column_, first_row_, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
}

}  // namespace blitlens::opencv
