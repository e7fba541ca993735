#include "core/media/encode/encoder.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

void set_option(AVCodecContext& context, const char* name, const auto& value) {
  ffmpeg::check(
      av_opt_set(&context, name, fmt::format("{}", value).c_str(), AV_OPT_SEARCH_CHILDREN),
      fmt::format("{} does not take {}={}", context.codec->name, name, value));
}

void set_tags(AVCodecContext& context, const StreamShape& shape) {
  constexpr std::array locations{AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER,     AVCHROMA_LOC_TOPLEFT,
                                 AVCHROMA_LOC_TOP,  AVCHROMA_LOC_BOTTOMLEFT, AVCHROMA_LOC_BOTTOM};
  const Colour& colour = shape.format.colour;
  context.color_primaries = static_cast<AVColorPrimaries>(shape.codes.primaries);
  context.color_trc = static_cast<AVColorTransferCharacteristic>(shape.codes.transfer);
  context.colorspace = static_cast<AVColorSpace>(shape.codes.matrix);
  context.color_range = colour.range == Range::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  if (!shape.format.pixel.is_rgb()) {
    context.chroma_sample_location = locations.at(static_cast<std::size_t>(colour.siting));
  }
  context.sample_aspect_ratio = {shape.pixel_aspect.numerator, shape.pixel_aspect.denominator};
  context.field_order = AV_FIELD_PROGRESSIVE;
}

void tune_nvenc(AVCodecContext& context, const EncodingOptions& options) {
  if (context.gop_size < 6) {
    context.max_b_frames = 0;  // NVENC refuses a GOP that has no room for its B-frames
  }
  if (options.qp) {
    set_option(context, "rc", "constqp");
  } else if (!options.bitrate) {
    // Use constant quality, because NVENC's default is 2 Mbit/s at any size.
    set_option(context, "rc", "vbr");
    set_option(context, "cq", 23);
  }
}

void tune_x265(AVCodecContext& context, const EncodingOptions& options) {
  std::string parameters = "log-level=none";
  if (options.gop) {
    parameters += ":scenecut=0:open-gop=0";
  }
  if (context.width <= 48) {
    parameters += ":cutree=0";  // libx265 3.5's cutree overruns a buffer on so narrow a picture
  }
  set_option(context, "x265-params", parameters);
}

void tune_ffv1(AVCodecContext& context, const StreamShape& shape, const EncodingOptions& options) {
  context.pix_fmt = shape.has_alpha ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR0;
  context.gop_size = options.gop.value_or(1);
  // FFV1 version 3 has slices, which the encoder needs in order to use several cores.
  if (std::min(shape.size.width, shape.size.height) >= 64) {
    context.level = 3;
    context.slices = shape.size.area() <= Size{8192, 4320}.area() ? 16 : 0;
  }
}

void tune(AVCodecContext& context, const StreamShape& shape, const EncodingOptions& options) {
  context.bit_rate = options.bitrate.value_or(0);
  context.gop_size = options.gop.value_or(250);
  if (options.qp) {
    set_option(context, "qp", *options.qp);
  }
  // If the user gives a GOP length, keyframes come only at that interval, and GOPs are closed.
  const std::string_view name = context.codec->name;
  if (name == "libx264") {
    set_option(context, "x264-params", options.gop ? "scenecut=0" : "");
    // Demote libx264's messages: they go to FFmpeg's log, which a program may have left on stderr.
    context.log_level_offset = AV_LOG_VERBOSE - AV_LOG_INFO;
  } else if (name == "libx265") {
    tune_x265(context, options);
  } else if (name == "ffv1") {
    tune_ffv1(context, shape, options);
  } else if (name == "png") {
    context.pix_fmt = shape.has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
    context.compression_level = 3;
    set_option(context, "pred", "up");
  } else {
    tune_nvenc(context, options);
  }
}

/// Converts RGBA to the byte order that the FFV1 or PNG encoder takes.
ffmpeg::FramePtr reordered(const AVFrame& rgba, AVPixelFormat format) {
  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  frame->format = format;
  frame->width = rgba.width;
  frame->height = rgba.height;
  ffmpeg::check(av_frame_get_buffer(frame.get(), 0), "the picture is too large");
  const auto as_mat = [](const AVFrame& packed, int type) {
    return cv::Mat(packed.height, packed.width, type, packed.data[0], packed.linesize[0]);
  };
  const bool is_rgb24 = format == AV_PIX_FMT_RGB24;
  cv::cvtColor(as_mat(rgba, CV_8UC4), as_mat(*frame, is_rgb24 ? CV_8UC3 : CV_8UC4),
               is_rgb24 ? cv::COLOR_RGBA2RGB : cv::COLOR_RGBA2BGRA);
  return frame;
}

}  // namespace

Encoder::Encoder(const EncoderFrames& frames, const Encoding& encoding, StreamTiming stream_timing)
    : stretches_last_packet_(encoding.type->timing == Timing::edit_list) {
  const std::string name(frames.device_frames != nullptr ? encoding.codec->nvenc
                                                         : encoding.codec->software);
  const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
  if (codec == nullptr) {
    throw Error("this FFmpeg was built without {}", name);
  }
  context_.reset(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  const StreamShape& shape = frames.shape;
  context_->width = shape.format.size.width;
  context_->height = shape.format.size.height;
  context_->pix_fmt = frames.pixel_format;
  context_->time_base = stream_timing.tick;
  context_->framerate = stream_timing.rate;
  context_->thread_count = 0;
  if (frames.device_frames != nullptr) {
    context_->hw_frames_ctx = ffmpeg::allocated(av_buffer_ref(frames.device_frames));
  }
  if (const char* muxer = encoding.type->muxer) {
    const AVOutputFormat* format = av_guess_format(muxer, nullptr, nullptr);
    if (format != nullptr && (format->flags & AVFMT_GLOBALHEADER) != 0) {
      context_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
  }
  set_tags(*context_, shape);
  tune(*context_, shape, encoding.options);

  ffmpeg::take_logged_error();
  if (const int status = avcodec_open2(context_.get(), codec, nullptr); status < 0) {
    const std::string logged = ffmpeg::take_logged_error();
    throw Error("{} does not open for {}x{}: {}", name, context_->width, context_->height,
                logged.empty() ? ffmpeg::describe_status(status) : logged);
  }
  // libx265's B-frame pyramid delays a frame by two, which FFmpeg 5.1 does not report.
  times_ = {
      name == "libx265" ? 2 : context_->has_b_frames,
      std::max<std::int64_t>(av_rescale_q(1, av_inv_q(stream_timing.rate), stream_timing.tick), 1)};
}

void Encoder::send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration) {
  if (frame->format != context_->pix_fmt) {
    frame = reordered(*frame, context_->pix_fmt);
  }
  frame->pts = time;
  frame->sample_aspect_ratio = context_->sample_aspect_ratio;
  times_.add_frame(time, duration);
  ffmpeg::check(avcodec_send_frame(context_.get(), frame.get()), "cannot be encoded");
}

void Encoder::end_stream() {
  has_ended_ = true;
  ffmpeg::check(avcodec_send_frame(context_.get(), nullptr), "cannot be encoded");
}

bool Encoder::receive(AVPacket& packet) {
  const int status = avcodec_receive_packet(context_.get(), &packet);
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) {
    return false;
  }
  ffmpeg::check(status, "cannot be encoded");
  times_.stamp(packet);
  if (stretches_last_packet_ && has_ended_) {
    times_.stretch_if_last(packet);
  }
  return true;
}

}  // namespace blitlens
