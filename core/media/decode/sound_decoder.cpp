#include "core/media/decode/sound_decoder.hpp"

#include <algorithm>
#include <utility>

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

constexpr auto cannot_convert_sound = "the sound cannot be converted";

}  // namespace

ffmpeg::CodecPtr open_track_decoder(const AVCodecParameters& coded) {
  const AVCodec* codec = avcodec_find_decoder(coded.codec_id);
  ffmpeg::CodecPtr decoder(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  decoder->pkt_timebase = duration_tick;
  const bool opens = codec != nullptr &&
                     avcodec_parameters_to_context(decoder.get(), &coded) >= 0 &&
                     avcodec_open2(decoder.get(), codec, nullptr) >= 0;
  return opens ? std::move(decoder) : nullptr;
}

ffmpeg::FramePtr SoundFormat::silence(int count) const {
  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  frame->format = sample;
  frame->sample_rate = rate;
  frame->nb_samples = count;
  av_channel_layout_copy(&frame->ch_layout, &layout);
  if (count > 0) {
    ffmpeg::check(av_frame_get_buffer(frame.get(), 0), cannot_convert_sound);
    av_samples_set_silence(frame->extended_data, 0, count, layout.nb_channels, sample);
  }
  return frame;
}

SoundDecoder::SoundDecoder(const SoundFormat& format, Duration origin)
    : format_(format), origin_(origin), resampler_(ffmpeg::allocated(swr_alloc())) {
  // Without this, a downmix to floats could clip.
  av_opt_set_double(resampler_.get(), "rematrix_maxval", 1, 0);
}

bool SoundDecoder::send(SourcePacket& source) {
  if (&source.stream() != stream_) {
    decode(nullptr);
    part_ = source.part;
    stream_ = &source.stream();
    decoder_ = open_track_decoder(*stream_->codecpar);
    is_after_join_ = true;
  }
  if (source.shift && source.shift != shift_) {
    shift_ = source.shift;
    is_after_join_ = true;
  }
  constexpr std::chrono::seconds preroll(2);
  const std::optional<Duration> time = source.time();
  const Duration duration = source.duration();
  is_near_origin_ = time ? *time + duration > origin_ - preroll : is_near_origin_;
  AVPacket& packet = *source.packet;
  // Of the frames in a broadcast's packet, only the first has a timestamp. FFmpeg works out the
  // others from the sample rate that the stream began with, which may have changed since.
  const bool is_guessed =
      packet.pos < 0 && ffmpeg::is_broadcast(part_->format()) && !is_after_join_;
  packet.pts = packet.dts = time && !is_guessed ? (*time - origin_).count() : AV_NOPTS_VALUE;
  packet.duration = duration.count();
  const bool is_taken = !is_near_origin_ || decode(&packet);
  next_due_ += is_taken ? 0 : to_ticks(duration, {1, format_.rate});
  return is_taken;
}

void SoundDecoder::drain() {
  decode(nullptr);
  if (const std::optional<std::int64_t> end = end_;
      end && swr_is_initialized(resampler_.get()) != 0) {
    append(resampled(nullptr), *end);
  }
}

std::optional<SoundDecoder::Block> SoundDecoder::receive() {
  if (blocks_.empty()) {
    return std::nullopt;
  }
  Block block = std::move(blocks_.front());
  blocks_.pop_front();
  return block;
}

/// Null drains the decoder. False if the packet is refused.
bool SoundDecoder::decode(const AVPacket* packet) {
  if (!decoder_ || avcodec_send_packet(decoder_.get(), packet) < 0) {
    return false;
  }
  const ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
    place(*frame);
  }
  return true;
}

/// Places the samples at their timestamp. Containers round timestamps, so within 20 ms of the end
/// of the previous samples, they are simply appended.
void SoundDecoder::place(AVFrame& frame) {
  ffmpeg::FramePtr converted = resampled(&frame);
  const std::int64_t due =
      frame.pts != AV_NOPTS_VALUE ? to_ticks(Duration(frame.pts), {1, format_.rate}) : next_due_;
  next_due_ = due + av_rescale(frame.nb_samples, format_.rate, frame.sample_rate);
  const bool follows_on = end_ && !is_after_join_ && std::abs(due - *end_) <= format_.rate / 50;
  is_after_join_ = false;
  append(std::move(converted), follows_on ? *end_ : due);
}

ffmpeg::FramePtr SoundDecoder::resampled(AVFrame* frame) {
  if (frame != nullptr && frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
    av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
  }
  ffmpeg::FramePtr converted = format_.silence(0);
  if (swr_convert_frame(resampler_.get(), converted.get(), frame) < 0) {
    // The input format has changed; once closed, the resampler reconfigures itself.
    swr_close(resampler_.get());
    converted = format_.silence(0);
    ffmpeg::check(swr_convert_frame(resampler_.get(), converted.get(), frame),
                  cannot_convert_sound);
  }
  return converted;
}

/// Queues the samples, without those that lie before the origin or overlap earlier samples.
void SoundDecoder::append(ffmpeg::FramePtr frame, std::int64_t position) {
  const std::int64_t overlap = std::max<std::int64_t>(end_.value_or(0) - position, 0);
  if (overlap >= frame->nb_samples) {
    return;
  }
  if (const auto skipped = static_cast<int>(overlap); skipped > 0) {
    ffmpeg::FramePtr rest = format_.silence(frame->nb_samples - skipped);
    av_samples_copy(rest->extended_data, frame->extended_data, 0, skipped, rest->nb_samples,
                    format_.layout.nb_channels, format_.sample);
    frame = std::move(rest);
  }
  blocks_.push_back({position + overlap, std::move(frame)});
  end_ = blocks_.back().end();
}

}  // namespace blitlens
