#include "core/media/encode/encoder.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/media/encode/colour_metadata.hpp"
#include "core/media/encode/jpeg_encoder.hpp"
#include "core/media/encode/tiff_encoder.hpp"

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
  if (shape.encoded.samples.model == ColourModel::yuv) {
    context.chroma_sample_location = locations.at(static_cast<std::size_t>(colour.siting));
  }
  context.sample_aspect_ratio = {shape.pixel_aspect.numerator, shape.pixel_aspect.denominator};
  constexpr std::array field_orders{AV_FIELD_PROGRESSIVE, AV_FIELD_TT, AV_FIELD_BB};
  context.field_order = field_orders.at(static_cast<std::size_t>(shape.scan));
  if (shape.scan != Scan::progressive && context.codec_id == AV_CODEC_ID_H264) {
    context.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
  }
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

void tune_vp9(AVCodecContext& context, const EncodingOptions& options) {
  // libvpx's defaults use one core for a small picture, and are several times slower than libx264.
  set_option(context, "cpu-used", 4);
  set_option(context, "row-mt", 1);
  if (options.gop) {
    context.keyint_min = *options.gop;
  }
  if (options.qp) {
    context.qmin = context.qmax = *options.qp;
    set_option(context, "lossless", *options.qp == 0 ? 1 : 0);
  }
  if (!options.bitrate) {
    set_option(context, "crf", options.qp.value_or(31));
  }
}

void tune_ffv1(AVCodecContext& context, const StreamShape& shape, const EncodingOptions& options) {
  context.gop_size = options.gop.value_or(1);
  const auto [width, height] = shape.size;
  const SampleFormat& samples = shape.encoded.samples;
  // FFV1 version 3 has slices, which the encoder needs in order to use several cores, and stores
  // each frame's field order. But its slices can miss the last chroma samples of an odd size.
  const bool has_whole_chroma =
      width % samples.subsampling.width == 0 && height % samples.subsampling.height == 0;
  const int least = shape.scan == Scan::progressive ? 64 : 16;
  if (!has_whole_chroma || std::min(width, height) < least) {
    context.level = 1;
    return;
  }
  context.level = 3;
  // A slice holds at most 16 MiB. Beyond that, the encoder chooses the number.
  context.slices = shape.size.area() * samples.depth <= Size{8192, 4320}.area() * 8 ? 16 : 0;
}

void tune(AVCodecContext& context, const StreamShape& shape, const EncodingOptions& options) {
  context.bit_rate = options.bitrate.value_or(0);
  context.gop_size = options.gop.value_or(250);
  const std::string_view name = context.codec->name;
  if (options.qp && name != "libvpx-vp9") {
    set_option(context, "qp", *options.qp);
  }
  // If the user gives a GOP length, keyframes come only at that interval, and GOPs are closed.
  if (name == "libx264") {
    set_option(context, "x264-params", options.gop ? "scenecut=0" : "");
    // Demote libx264's messages: they go to FFmpeg's log, which a program may have left on stderr.
    context.log_level_offset = AV_LOG_VERBOSE - AV_LOG_INFO;
  } else if (name == "libx265") {
    tune_x265(context, options);
  } else if (name == "libvpx-vp9") {
    tune_vp9(context, options);
  } else if (name == "ffv1") {
    tune_ffv1(context, shape, options);
  } else if (name == "png") {
    context.compression_level = 3;
    set_option(context, "pred", "up");
  } else if (name == "exr") {
    set_option(context, "compression", "zip16");
  } else {
    tune_nvenc(context, options);
  }
}

/// Makes the encoder fast enough for live video, and keeps it from holding back frames, which a
/// crash would lose.
void tune_for_recording(AVCodecContext& context) {
  const std::string_view name = context.codec->name;
  if (name == "libx264" || name == "libx265") {
    set_option(context, "preset", "veryfast");
    set_option(context, "tune", "zerolatency");
    context.thread_type = FF_THREAD_SLICE;
  } else if (name == "libvpx-vp9") {
    set_option(context, "deadline", "realtime");
    set_option(context, "cpu-used", 7);
    set_option(context, "lag-in-frames", 0);
  } else if (name.ends_with("_nvenc")) {
    context.max_b_frames = 0;
    set_option(context, "delay", 0);
  }
}

void attach_profile(AVFrame& frame, const IccProfile& profile) {
  std::ranges::copy(*profile.bytes,
                    ffmpeg::allocated(av_frame_new_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE,
                                                             profile.bytes->size()))
                        ->data);
}

}  // namespace

void set_scan(AVFrame& frame, Scan scan) {
#ifdef AV_FRAME_FLAG_INTERLACED
  frame.flags |= scan != Scan::progressive ? AV_FRAME_FLAG_INTERLACED : 0;
  frame.flags |= scan == Scan::top_field_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0;
#else
  frame.interlaced_frame = scan != Scan::progressive ? 1 : 0;
  frame.top_field_first = scan == Scan::top_field_first ? 1 : 0;
#endif
}

Encoder::Encoder(const EncoderFrames& frames, const Encoding& encoding, StreamTiming stream_timing)
    : shape_(frames.shape), stretches_last_packet_(encoding.type->timing == Timing::edit_list) {
  const std::string name(frames.device_frames != nullptr ? encoding.codec->nvenc
                                                         : encoding.codec->software);
  const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
  if (encoding.codec->compression == Compression::jpeg) {
    jpeg_quality_ = encoding.options.quality.value_or(EncodingOptions::default_quality);
  } else if (codec == nullptr && encoding.codec->name != "tiff") {
    throw Error("this FFmpeg was built without {}", name);
  }
  context_.reset(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  const StreamShape& shape = frames.shape;
  context_->width = shape.format.size.width;
  context_->height = shape.format.size.height;
  context_->pix_fmt = frames.pixel_format;
  context_->time_base = stream_timing.tick;
  context_->framerate = stream_timing.rate;
  if (encoding.codec->compression == Compression::palette) {
    gif_ = std::make_unique<GifEncoder>(encoding.is_recording);
  }
  if (gif_ || uses_image_library()) {
    return;
  }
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
  if (encoding.is_recording) {
    tune_for_recording(*context_);
  }

  ffmpeg::take_logged_error();
  if (const int status = avcodec_open2(context_.get(), codec, nullptr); status < 0) {
    const std::string logged = ffmpeg::take_logged_error();
    throw Error("{} does not open for {}x{}: {}", name, context_->width, context_->height,
                logged.empty() ? ffmpeg::describe_status(status) : logged);
  }
  // libx265's B-frame pyramid delays a frame by two, which FFmpeg 5.1 does not report.
  times_ = {
      name == "libx265" && !encoding.is_recording ? 2 : context_->has_b_frames,
      std::max<std::int64_t>(av_rescale_q(1, av_inv_q(stream_timing.rate), stream_timing.tick), 1)};
}

void Encoder::send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration) {
  if (uses_image_library()) {
    image_file_ = encode_image(*frame);
    return;
  }
  if (const IccProfile& profile = shape_.format.colour.icc_profile;
      profile && context_->codec_id == AV_CODEC_ID_PNG) {
    attach_profile(*frame, profile);
  }
  frame->pts = time;
  frame->sample_aspect_ratio = context_->sample_aspect_ratio;
  times_.add_frame(time, duration);
  if (gif_) {
    gif_->send(std::move(frame));
  } else {
    ffmpeg::check(avcodec_send_frame(context_.get(), frame.get()), "cannot be encoded");
  }
}

std::string Encoder::encode_image(const AVFrame& frame) const {
  return jpeg_quality_ ? encode_jpeg(planes_of<HostAddress>(frame, shape_.format), *jpeg_quality_,
                                     shape_.pixel_aspect)
                       : encode_tiff(frame, shape_);
}

void Encoder::release_held_frames() {
  if (gif_) {
    gif_->end_run();
  }
}

void Encoder::end_stream() {
  has_ended_ = true;
  if (gif_) {
    gif_->end_run();
  } else if (!uses_image_library()) {
    ffmpeg::check(avcodec_send_frame(context_.get(), nullptr), "cannot be encoded");
  }
}

bool Encoder::receive(AVPacket& packet) {
  if (uses_image_library()) {
    const std::optional<std::string> file = std::exchange(image_file_, std::nullopt);
    if (file) {
      av_packet_unref(&packet);
      ffmpeg::check(av_new_packet(&packet, static_cast<int>(file->size())), "cannot be encoded");
      std::ranges::copy(*file, packet.data);
    }
    return file.has_value();
  }
  if (!(gif_ ? gif_->receive(packet) : receive_from_ffmpeg(packet))) {
    return false;
  }
  add_colour_metadata(packet, context_->codec_id, shape_);
  times_.stamp(packet);
  if (stretches_last_packet_ && has_ended_) {
    times_.stretch_if_last(packet);
  }
  return true;
}

bool Encoder::receive_from_ffmpeg(AVPacket& packet) {
  const int status = avcodec_receive_packet(context_.get(), &packet);
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) {
    return false;
  }
  ffmpeg::check(status, "cannot be encoded");
  return true;
}

}  // namespace blitlens
