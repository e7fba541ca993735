#include "core/backends/opencv/converter.hpp"

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/packed.hpp"
#include "core/filters/conversion.hpp"

namespace blitlens::opencv {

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
  for (std::size_t i = 0; const kernels::ChannelMix& channel : {c.red, c.green, c.blue}) {
    mix(y, channel, rgba_[i]);
    ++i;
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
void Converter::mix(const cv::UMat& y, const kernels::ChannelMix& channel, cv::UMat& result) {
  const cv::UMat& u = chroma_[0].full;
  const cv::UMat& v = chroma_[1].full;
  if (channel.u != 0 && channel.v != 0) {
    cv::addWeighted(u, channel.u, v, channel.v, channel.bias, partial_);
    cv::addWeighted(y, channel.y, partial_, 1, 0, result, CV_8U);
  } else if (channel.u != 0 || channel.v != 0) {
    cv::addWeighted(y, channel.y, channel.u != 0 ? u : v, channel.u + channel.v, channel.bias,
                    result, CV_8U);
  } else {
    y.convertTo(result, CV_8U, channel.y, channel.bias);
  }
}

}  // namespace blitlens::opencv
