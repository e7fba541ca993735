#include "core/media/decode/still_decoder.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <thread>
#include <utility>

#include "core/media/decode/tags.hpp"

namespace blitlens {
namespace {

/// FFmpeg's format for the picture's components at this depth, if it has one.
AVPixelFormat format_for_still(const Still& still, int depth) {
  const std::string bits = depth == 32 ? "f32" : std::to_string(depth);
  std::string name;
  if (still.model == Still::Model::grey && (!still.has_alpha || depth < 32)) {
    name = (still.has_alpha ? "ya" : "gray") + bits;
  } else if (still.model == Still::Model::yuv) {
    const int across = 4 / still.subsampling.width;
    name = fmt::format("yuv{}4{}{}p{}", still.has_alpha ? "a" : "", across,
                       still.subsampling.height == 1 ? across : 0, depth > 8 ? bits : "");
  } else {
    name = fmt::format("gbr{}p{}", still.has_alpha ? "a" : "", depth > 8 ? bits : "");
  }
  return av_get_pix_fmt(name.c_str());
}

/// Chooses the frame's format. A depth that FFmpeg has no format for is widened to 16 bits.
AVPixelFormat fit_to_a_format(Still& still) {
  const int stored = static_cast<int>(8 * still.planes.front().elemSize1());
  const AVPixelFormat exact = format_for_still(still, still.depth > 0 ? still.depth : stored);
  if (exact != AV_PIX_FMT_NONE) {
    return exact;
  }
  for (cv::Mat& plane : still.planes) {
    plane *= 65535 / still.full_scale();
  }
  return format_for_still(still, 16);
}

/// The plane of the frame that holds a component, as a matrix that shares its memory.
cv::Mat plane_for(const AVComponentDescriptor& component, Size size, int depth, AVFrame& frame) {
  return {size.height, size.width, CV_MAKETYPE(depth, component.step / CV_ELEM_SIZE1(depth)),
          std::span(frame.data)[component.plane],
          static_cast<std::size_t>(std::span(frame.linesize)[component.plane])};
}

void copy_components(Still& still, AVFrame& frame) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  std::vector<cv::Mat> targets;
  for (const AVComponentDescriptor& component : std::span(format.comp, format.nb_components)) {
    const Size step = targets.size() % 3 == 0 ? Size{1, 1} : still.subsampling;
    const Size size{divide_up(frame.width, step.width), divide_up(frame.height, step.height)};
    targets.push_back(plane_for(component, size, still.planes.front().depth(), frame));
  }
  if (still.planes.front().channels() == std::ssize(targets) && still.model == Still::Model::rgb) {
    cv::split(still.planes.front(), targets.data());  // the usual case, in one pass
    return;
  }
  still.split();
  if (targets.size() == 2) {  // grey and alpha share a plane
    cv::merge(still.planes.data(), 2, targets.front());
    return;
  }
  if (still.model == Still::Model::grey && targets.size() > 2) {
    still.planes.insert(still.planes.begin(), 2, cv::Mat(still.planes.front()));
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (still.planes.at(i).size() != targets[i].size()) {
      throw Error("its channels differ in size, which is not supported");
    }
    still.planes[i].copyTo(targets[i]);
  }
}

void copy_still_tags(const Still& still, AVFrame& frame) {
  const auto attach = [&](AVFrameSideDataType type, const void* bytes, std::size_t size) {
    std::memcpy(ffmpeg::allocated(av_frame_new_side_data(&frame, type, size))->data, bytes, size);
  };
  if (!still.icc_profile.empty()) {
    attach(AV_FRAME_DATA_ICC_PROFILE, still.icc_profile.data(), still.icc_profile.size());
  }
  if (still.light_level) {
    attach(AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, &*still.light_level, sizeof *still.light_level);
  }
  if (still.mastering_display) {
    attach(AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, &*still.mastering_display,
           sizeof *still.mastering_display);
  }
  ffmpeg::fill_missing_codes(frame, still.codes, still.model == Still::Model::rgb);
  frame.color_range = still.range == Range::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  frame.chroma_location = AVCHROMA_LOC_CENTER;
  frame.sample_aspect_ratio = {still.pixel_aspect.numerator, still.pixel_aspect.denominator};
  frame.pict_type = AV_PICTURE_TYPE_I;
#ifdef AV_FRAME_FLAG_KEY
  frame.flags |= AV_FRAME_FLAG_KEY;
#else
  frame.key_frame = 1;
#endif
}

/// Only a grey picture keeps its integers.
std::optional<WideIntegers> wide_integers_of(const Still& still) {
  const cv::Mat& integers = still.integers;
  if (integers.empty() || integers.channels() != 1 || still.model != Still::Model::grey ||
      still.has_alpha) {
    return std::nullopt;
  }
  const PictureFormat format =
      WideIntegers::format_for(still.integer_type, {integers.cols, integers.rows});
  return WideIntegers{
      still.integer_type,
      {HostPicture::packed(format, integers.data), std::make_shared<cv::Mat>(integers)}};
}

}  // namespace

StillDecoder::Result StillDecoder::decode(std::int64_t number) {
  run_ = number == next_ ? run_ + 1 : 0;
  next_ = -1;  // stays so if decoding fails
  if (run_ == 0) {
    ahead_.clear();
  }
  Result result = ahead_.empty() ? decode_now(number) : ahead_.front().get();
  if (!ahead_.empty()) {
    ahead_.pop_front();
  }
  next_ = number + 1;

  // Reading ahead grows with the run, so that a single step does not start many threads.
  constexpr std::size_t most_bytes_ahead = std::size_t{256} << 20U;
  const std::size_t wanted =
      std::min({static_cast<std::size_t>(run_), std::size_t{std::thread::hardware_concurrency()},
                most_bytes_ahead / result.frame->buf[0]->size});
  while (ahead_.size() < wanted && next_ + std::ssize(ahead_) < frames_->count()) {
    ahead_.push_back(std::async(std::launch::async, &StillDecoder::decode_now, this,
                                next_ + std::ssize(ahead_)));
  }
  return result;
}

StillDecoder::Result StillDecoder::decode_now(std::int64_t number) const {
  Still still = frames_->read_still(number, *fingerprints_);
  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  frame->format = fit_to_a_format(still);
  frame->width = still.planes.front().cols;
  frame->height = still.planes.front().rows;
  ffmpeg::check(av_frame_get_buffer(frame.get(), 0), "the picture is too large");
  if (pool_) {
    pool_->relocate(*frame);
  }
  copy_components(still, *frame);
  copy_still_tags(still, *frame);
  return {std::move(frame), still.orientation, wide_integers_of(still)};
}

}  // namespace blitlens
