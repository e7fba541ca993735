#include "core/media/decode/decoder.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/media/decode/blank_marks.hpp"
#include "core/media/io/library.hpp"
#include "core/media/io/size_limit.hpp"
#include "core/media/syntax/codec_traits.hpp"
#include "core/media/syntax/nal_units.hpp"

namespace blitlens {
namespace {

/// The timestamp of a packet whose frame is not wanted.
constexpr std::int64_t filler_pts = -1;

/// The timestamp of the frame that the calling thread is decoding.
std::int64_t& current_pts() {
  thread_local std::int64_t pts = filler_pts;
  return pts;
}

[[noreturn]] void refuse(std::string reason) {
  throw Unavailable({std::move(reason), use_software_decoding});
}

/// Whether FFmpeg can run this decoder on NVDEC. JPEG is excluded, because NVDEC resamples its
/// chroma to 4:2:0.
bool supports_nvdec(const AVCodec& codec) {
  if (codec.id == AV_CODEC_ID_MJPEG) {
    return false;
  }
  for (int i = 0;; ++i) {
    const AVCodecHWConfig* config = avcodec_get_hw_config(&codec, i);
    if (config == nullptr || config->pix_fmt == AV_PIX_FMT_CUDA) {
      return config != nullptr;
    }
  }
}

/// Finds FFmpeg's native decoder with NVDEC acceleration, which numbers and tags frames as software
/// decoding does. The *_cuvid wrappers do not.
const AVCodec* find_nvdec_codec(AVCodecID id) {
  const AVCodec* codec = avcodec_find_decoder_by_name(avcodec_get_name(id));
  if (codec == nullptr || !supports_nvdec(*codec)) {
    refuse(fmt::format("NVDEC is not used for {}", avcodec_get_name(id)));
  }
  return codec;
}

const AVCodec* find_software_codec(AVCodecID id, bool needs_libvpx) {
  if (needs_libvpx) {
    const AVCodec* libvpx =
        avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (libvpx == nullptr) {
      throw Error("this FFmpeg lacks libvpx, which {} with alpha needs", avcodec_get_name(id));
    }
    return libvpx;
  }
  const AVCodec* codec = avcodec_find_decoder(id);
  if (codec == nullptr) {
    throw Error("this FFmpeg has no decoder for {}", avcodec_get_name(id));
  }
  return codec;
}

}  // namespace

std::string ffmpeg::nvdec_codecs() {
  std::string names;
  void* position = nullptr;
  while (const AVCodec* codec = av_codec_iterate(&position)) {
    if (codec == avcodec_find_decoder_by_name(avcodec_get_name(codec->id)) &&
        supports_nvdec(*codec)) {
      names.append(names.empty() ? "" : ", ").append(codec->name);
    }
  }
  return names;
}

Decoder::Decoder(const AVCodecParameters& stream, DecoderSetup setup)
    : nvdec_(std::move(setup.nvdec)),
      pool_(std::move(setup.pool)),
      parameters_(ffmpeg::copy_of(stream)),
      paints_black_(setup.is_repeatable || !has_clean_keyframes(stream)),
      stamps_(!paints_black_ && !conceals_damage(stream)) {
  const AVCodecID id = stream.codec_id;
  const AVCodec* codec =
      nvdec_ ? find_nvdec_codec(id) : find_software_codec(id, setup.needs_libvpx);
  context_.reset(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  ffmpeg::check(avcodec_parameters_to_context(context_.get(), &stream),
                "cannot set up the decoder");
  context_->flags |= AV_CODEC_FLAG_UNALIGNED;  // crop exactly
  context_->thread_count = nvdec_ || setup.is_repeatable ? 1 : 0;
  if (setup.is_low_delay) {
    context_->thread_type = FF_THREAD_SLICE;
    // For dav1d's own threads. Older codecs would take this flag to mean that there are no
    // B-frames.
    context_->flags |= id == AV_CODEC_ID_AV1 ? AV_CODEC_FLAG_LOW_DELAY : 0;
  }
  if (setup.assumes_reordering && id == AV_CODEC_ID_H264) {
    context_->strict_std_compliance = FF_COMPLIANCE_STRICT;
  }
  context_->opaque = this;
  if (nvdec_) {
    context_->hw_device_ctx = ffmpeg::allocated(av_buffer_ref(nvdec_->reference()));
    context_->extra_hw_frames = setup.frames_held;
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT
    // From version 6, FFmpeg copies each surface unless it is promised that few are held at once.
    context_->hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
#endif
    context_->get_format = choose_format;
  } else if ((codec->capabilities & AV_CODEC_CAP_DR1) != 0) {
    context_->get_buffer2 = get_buffer;
#if LIBAVCODEC_VERSION_MAJOR < 60
    // Later versions take this for granted. Without it, the threads queue up to allocate.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    context_->thread_safe_callbacks = 1;
#pragma GCC diagnostic pop
#endif
  }
  ffmpeg::take_logged_error();
  const int status = avcodec_open2(context_.get(), codec, nullptr);
  check_nvdec(status);
  ffmpeg::check(status, fmt::format("cannot decode this {} stream", avcodec_get_name(id)));
}

void Decoder::send(const AVPacket* packet) {
  ffmpeg::take_logged_error();
  if (packet == nullptr && push_out_a_frame()) {
    return;
  }
  if (nvdec_ && packet != nullptr && (packet->flags & AV_PKT_FLAG_KEY) != 0 &&
      ffmpeg::is_h264_idr(*packet, *parameters_)) {
    latest_idr_.reset(ffmpeg::allocated(av_packet_clone(packet)));
    latest_idr_->pts = filler_pts;
    latest_idr_->dts = AV_NOPTS_VALUE;
  }
  is_draining_ = packet == nullptr;
  if (packet != nullptr && parameters_->codec_id == AV_CODEC_ID_H264 &&
      ffmpeg::is_without_picture(*packet, *parameters_)) {
    ++expected_errors_;
  }
  note_status(avcodec_send_packet(context_.get(), packet));
}

/// Gets one of the last frames, which the decoder holds back for reordering, by sending the latest
/// IDR picture again. Returns false if that is not possible or not needed.
///
/// Draining would do the same, but a drained decoder must be flushed, which is slow on NVDEC (see
/// `restart_at`). This way only reading past the end drains the decoder, and looping to the start
/// is as cheap as a seek.
bool Decoder::push_out_a_frame() {
  if (!latest_idr_ || frames_pushed_out_ >= context_->has_b_frames) {
    return false;
  }
  ++frames_pushed_out_;
  check_nvdec(avcodec_send_packet(context_.get(), latest_idr_.get()));
  return true;
}

Decoder::Result Decoder::receive(AVFrame& frame) {
  while (true) {
    const int status = avcodec_receive_frame(context_.get(), &frame);
    apply_thread_reports(status >= 0 ? &frame : nullptr);
    if (status == AVERROR(EAGAIN)) {
      return Result::needs_packet;
    }
    if (status == AVERROR_EOF) {
      return Result::ended;
    }
    note_status(status);
    if (status == AVERROR(ENOMEM)) {
      throw Error("the decoder ran out of memory");
    }
    if (status >= 0 && frame.pts != filler_pts) {
      if (nvdec_ && frame.format != AV_PIX_FMT_CUDA) {
        refuse(fmt::format("NVDEC does not take {} in {}", context_->codec->name,
                           av_get_pix_fmt_name(context_->pix_fmt)));
      }
      return Result::frame;
    }
  }
}

bool Decoder::take_error() {
  return std::exchange(has_error_, false);
}

void Decoder::note_status(int status) {
  check_nvdec(status);
  if (status < 0 && expected_errors_ > 0) {
    --expected_errors_;
  } else if (status < 0) {
    has_error_ = true;
  }
}

std::optional<std::int64_t> Decoder::take_corrupt_packet(std::int64_t up_to) {
  const std::scoped_lock lock(mutex_);
  const auto end = corrupt_packets_.upper_bound(up_to);
  const auto last = end != corrupt_packets_.begin() ? std::optional(*std::prev(end)) : std::nullopt;
  corrupt_packets_.erase(corrupt_packets_.begin(), end);
  return last;
}

/// Records the oldest stamped frame as corrupt if it still has blank marks. The mutex must be held,
/// and that frame must have been decoded.
void Decoder::check_oldest_stamps() {
  const auto oldest = stamped_.extract(stamped_.begin());
  if (has_blank_marks(*oldest.mapped().frame, oldest.mapped().picture)) {
    corrupt_frames_.insert(oldest.key());
    corrupt_packets_.insert(oldest.key());
  }
}

void Decoder::apply_thread_reports(AVFrame* frame) {
  const std::scoped_lock lock(mutex_);
  check_size(std::exchange(refused_size_, {}));
  if (frame == nullptr) {
    return;
  }
  check_size({frame->width, frame->height});  // not every decoder calls `get_buffer`
  // When a frame comes out, every packet up to its own has been decoded.
  while (!stamped_.empty() && stamped_.begin()->first <= frame->pts) {
    check_oldest_stamps();
  }
  if (corrupt_frames_.contains(frame->pts)) {
    corrupt_frames_.erase(frame->pts);
    frame->decode_error_flags |= FF_DECODE_ERROR_CONCEALMENT_ACTIVE;
  }
  constexpr std::int64_t long_ago = 1024;  // such a frame is lost, and will never come out
  corrupt_frames_.erase(
      corrupt_frames_.begin(),
      corrupt_frames_.lower_bound(std::max<std::int64_t>(frame->pts, 0) - long_ago));
}

void Decoder::restart_at(const AVPacket& keyframe) {
  latest_idr_.reset();
  frames_pushed_out_ = 0;
  // A flush makes FFmpeg's H.264 decoder reinitialise NVDEC, which takes a tenth of a second. An
  // IDR picture resets the decoder without one.
  if (nvdec_ && !is_draining_ && ffmpeg::is_h264_idr(keyframe, *parameters_)) {
    return;
  }
  is_draining_ = false;
  avcodec_flush_buffers(context_.get());
  const std::scoped_lock lock(mutex_);
  stamped_.clear();
  corrupt_frames_.clear();
  corrupt_packets_.clear();
}

// FFmpeg calls this again without CUDA among the offers if setting NVDEC up fails.
AVPixelFormat Decoder::choose_format(AVCodecContext* context, const AVPixelFormat* offered) {
  // An odd size comes out of FFmpeg 5.1's NVDEC with wrong pixels, and no error.
  const bool is_even = context->coded_width % 2 == 0 && context->coded_height % 2 == 0;
  for (; is_even && *offered != AV_PIX_FMT_NONE; ++offered) {
    if (*offered == AV_PIX_FMT_CUDA) {
      return AV_PIX_FMT_CUDA;
    }
  }
  static_cast<Decoder*>(context->opaque)->nvdec_was_refused_ = true;
  return AV_PIX_FMT_NONE;
}

int Decoder::get_buffer(AVCodecContext* context, AVFrame* frame, int flags) {
  Decoder& decoder = *static_cast<Decoder*>(context->opaque);
  if (const Size size{context->width, context->height}; !is_within_limits(size)) {
    const std::scoped_lock lock(decoder.mutex_);
    decoder.refused_size_ = size;
    return AVERROR_INVALIDDATA;
  }
  current_pts() = frame->pts;
  ffmpeg::on_damage(note_damage);
  const int status = avcodec_default_get_buffer2(context, frame, flags);
  try {
    if (status >= 0) {
      decoder.prepare(*frame, {context->width, context->height});
    }
  } catch (const std::bad_alloc&) {
    return AVERROR(ENOMEM);
  }
  return status;
}

/// Sets up a newly allocated frame, on the thread that is about to decode into it.
void Decoder::prepare(AVFrame& frame, Size picture) {
  if (pool_) {
    pool_->relocate(frame);
  }
  // The H.264 decoder invents missing reference frames, and allocates each with the same pts. A
  // repeated pts therefore reveals damage.
  if (const std::scoped_lock lock(mutex_); parameters_->codec_id == AV_CODEC_ID_H264) {
    if (frame.pts == latest_allocated_) {
      corrupt_packets_.insert(frame.pts);
    }
    latest_allocated_ = frame.pts;
  }
  if (paints_black_) {
    paint_black(frame);
  } else if (stamps_) {
    constexpr std::size_t most_in_flight = 32;  // frames that fail never come out
    stamp_blank_marks(frame, picture);
    ffmpeg::FramePtr shared(ffmpeg::allocated(av_frame_clone(&frame)));
    const std::scoped_lock lock(mutex_);
    stamped_.emplace(frame.pts, Stamped{std::move(shared), picture});
    if (stamped_.size() > most_in_flight) {
      check_oldest_stamps();
    }
  }
}

// Records damage that FFmpeg has logged. With several threads, the H.264 decoder sets its error
// flag only on a copy of the frame that is never returned.
void Decoder::note_damage(const AVCodecContext& context, bool is_concealed) {
  if (context.get_buffer2 == get_buffer) {
    Decoder& decoder = *static_cast<Decoder*>(context.opaque);
    const std::scoped_lock lock(decoder.mutex_);
    decoder.corrupt_packets_.insert(current_pts());
    if (is_concealed) {
      decoder.corrupt_frames_.insert(current_pts());
    }
  }
}

void Decoder::check_nvdec(int status) const {
  const bool nvdec_failed = nvdec_ && status < 0 && status != AVERROR_INVALIDDATA;
  if (!nvdec_was_refused_ && !nvdec_failed) {
    return;
  }
  std::string reason = fmt::format("NVDEC does not take {}", context_->codec->name);
  if (context_->width > 0) {
    reason += fmt::format(" at {}x{}", context_->width, context_->height);
  }
  if (const char* format = av_get_pix_fmt_name(context_->sw_pix_fmt)) {
    reason += fmt::format(" in {}", format);
  }
  // "decode_slice_header error" is left out: it only results from `choose_format` refusing the
  // other formats.
  if (const std::string logged = ffmpeg::take_logged_error();
      !logged.empty() && !logged.ends_with("error")) {
    reason += fmt::format(" ({})", logged);
  }
  refuse(reason);
}

}  // namespace blitlens
