#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "core/media/encode/track_writer.hpp"

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

struct SoundCodec {
  const char* encoder;
  std::string_view title;
  AVSampleFormat format;
};

/// The audio codecs to try, best first. Lossless ones are preferred, except in MP4 and TS, where
/// players expect AAC, and in WebM, which holds none.
std::vector<SoundCodec> sound_codecs_for(const FileType& type, bool is_deep) {
  const SoundCodec aac{"aac", "AAC", AV_SAMPLE_FMT_FLTP};
  const AVSampleFormat whole = is_deep ? AV_SAMPLE_FMT_S32 : AV_SAMPLE_FMT_S16;
  const SoundCodec flac{"flac", "FLAC", whole};
  const SoundCodec pcm{is_deep ? "pcm_s24le" : "pcm_s16le", "PCM", whole};
  const std::string_view muxer = type.muxer;
  if (muxer == "webm") {
    return {{"libopus", "Opus", AV_SAMPLE_FMT_FLT}};
  }
  if (muxer == "mp4" || muxer == "mpegts") {
    return {aac, flac};
  }
  return muxer == "matroska" ? std::vector{flac, pcm} : std::vector{pcm};
}

/// Opus has one sample rate, and one layout for each number of channels up to eight.
void tune_opus(AVCodecContext& encoder) {
  constexpr std::array<std::uint64_t, 8> layouts{
      AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND,
      AV_CH_LAYOUT_QUAD,    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK,
      AV_CH_LAYOUT_6POINT1, AV_CH_LAYOUT_7POINT1};
  const int channels = encoder.ch_layout.nb_channels;
  if (std::cmp_less_equal(channels, layouts.size())) {
    const bool has_lfe = av_channel_layout_subset(&encoder.ch_layout, AV_CH_LOW_FREQUENCY) != 0;
    // A low-frequency channel would be dropped from a layout that has no place for it.
    av_channel_layout_from_mask(&encoder.ch_layout,
                                layouts.at((has_lfe ? std::max(channels, 6) : channels) - 1));
  } else {
    constexpr int independent_channels = 255;
    av_opt_set_int(&encoder, "mapping_family", independent_channels, AV_OPT_SEARCH_CHILDREN);
  }
  encoder.sample_rate = 48000;
  encoder.bit_rate = std::int64_t{64'000} * encoder.ch_layout.nb_channels;
}

/// Null if the encoder is missing or does not open, for example because of the channel count.
ffmpeg::CodecPtr open_sound_encoder(const SoundCodec& choice, const AVCodecParameters& source,
                                    const FileType& type) {
  const AVCodec* codec = avcodec_find_encoder_by_name(choice.encoder);
  if (codec == nullptr) {
    return nullptr;
  }
  ffmpeg::CodecPtr encoder(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  const int channels = source.ch_layout.nb_channels;
  av_channel_layout_copy(&encoder->ch_layout, &source.ch_layout);
  if (source.ch_layout.order != AV_CHANNEL_ORDER_NATIVE || channels == 1) {
    av_channel_layout_uninit(&encoder->ch_layout);
    av_channel_layout_default(&encoder->ch_layout, channels);
  }
  encoder->sample_fmt = choice.format;
  encoder->sample_rate = source.sample_rate;
  if (codec->id == AV_CODEC_ID_AAC) {
    constexpr std::array rates{8000,  11025, 12000, 16000, 22050, 24000,
                               32000, 44100, 48000, 64000, 88200, 96000};
    encoder->sample_rate = *std::ranges::lower_bound(rates, std::min(source.sample_rate, 96000));
    // 128 kbit/s for each channel at 48 kHz.
    encoder->bit_rate = std::int64_t{channels} * std::min(encoder->sample_rate, 48000) * 8 / 3;
  } else if (codec->id == AV_CODEC_ID_OPUS) {
    tune_opus(*encoder);
  } else if (choice.format == AV_SAMPLE_FMT_S32) {
    encoder->bits_per_raw_sample = 24;
  }
  encoder->time_base = {1, encoder->sample_rate};
  if ((make_output(type)->oformat->flags & AVFMT_GLOBALHEADER) != 0) {
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  }
  return avcodec_open2(encoder.get(), codec, nullptr) >= 0 ? std::move(encoder) : nullptr;
}

/// Opens the codec's encoder for exactly this rate and layout. Null if there is none.
ffmpeg::CodecPtr open_same_encoder(const AVCodecParameters& coded) {
  const AVCodec* codec = avcodec_find_encoder(coded.codec_id);
  for (const AVSampleFormat format :
       {AV_SAMPLE_FMT_FLTP, AV_SAMPLE_FMT_FLT, AV_SAMPLE_FMT_S16, AV_SAMPLE_FMT_S32}) {
    ffmpeg::CodecPtr encoder(ffmpeg::allocated(avcodec_alloc_context3(codec)));
    av_channel_layout_default(&encoder->ch_layout, coded.ch_layout.nb_channels);
    encoder->sample_fmt = format;
    encoder->sample_rate = coded.sample_rate;
    encoder->time_base = {1, coded.sample_rate};
    if (codec != nullptr && avcodec_open2(encoder.get(), codec, nullptr) >= 0) {
      return encoder;
    }
  }
  return nullptr;
}

/// Puts an ADTS header, as in ISO/IEC 13818-7, before a packet of AAC. `format` has that header's
/// third byte, and the top two bits of its fourth.
void add_adts_header(AVPacket& packet, unsigned format) {
  constexpr int header_bytes = 7;
  const int payload = packet.size;
  ffmpeg::check(av_grow_packet(&packet, header_bytes), "the sound cannot be encoded");
  std::memmove(packet.data + header_bytes, packet.data, static_cast<std::size_t>(payload));
  const auto length = static_cast<unsigned>(packet.size);
  const std::array<unsigned, header_bytes> header{0xFF,         0xF1,
                                                  format >> 8U, (format & 0xC0U) | (length >> 11U),
                                                  length >> 3U, (length << 5U) | 0x1FU,
                                                  0xFC};
  std::ranges::transform(header, packet.data,
                         [](unsigned byte) { return static_cast<std::uint8_t>(byte); });
}

/// Encodes a track as one continuous stream, with silence in the gaps.
class SoundEncoder final : public TrackWriter {
 public:
  /// `adts_format` is 0 unless the packets need an ADTS header.
  SoundEncoder(ffmpeg::CodecPtr encoder, const AVCodecParameters& coded, bool starts_at_zero,
               unsigned adts_format = 0)
      : TrackWriter(coded, encoder->time_base),
        adts_format_(adts_format),
        encoder_(std::move(encoder)),
        format_{encoder_->sample_fmt, encoder_->sample_rate, encoder_->ch_layout},
        samples_(ffmpeg::allocated(
            av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1))) {
    if (starts_at_zero) {
      position_ = 0;
    }
  }

  void write(SourcePacket& source) override {
    if (!decoder_) {
      decoder_.emplace(format_, range().start - range().lead);
    }
    SoundDecoder& decoder = *decoder_;
    if (!decoder.send(source)) {
      note_failure();
    }
    append_blocks(decoder);
  }

  void finish() override {
    if (decoder_) {
      decoder_->drain();
      append_blocks(*decoder_);
    }
    encode_samples(1);
    encode(nullptr);
  }

 private:
  void append_blocks(SoundDecoder& decoder) {
    while (const std::optional<SoundDecoder::Block> block = decoder.receive()) {
      position_ = position_.value_or(block->position);
      for (std::int64_t gap = block->position - *position_; gap > 0; gap -= format_.rate) {
        append(*format_.silence(static_cast<int>(std::min<std::int64_t>(gap, format_.rate))));
      }
      append(*block->frame);
    }
  }

  void append(const AVFrame& frame) {
    int count = frame.nb_samples;
    if (range().length && range().is_length_exact) {
      const std::int64_t room =
          to_ticks(range().end(), encoder_->time_base) - position_.value_or(0);
      count = static_cast<int>(std::min<std::int64_t>(count, room));
    }
    if (count <= 0) {
      return;
    }
    ffmpeg::check(
        av_audio_fifo_write(samples_.get(), reinterpret_cast<void**>(frame.extended_data), count),
        cannot_encode);
    position_ = position_.value_or(0) + count;
    encode_samples(frame_size());
  }

  int frame_size() const { return encoder_->frame_size > 0 ? encoder_->frame_size : 1024; }

  /// Encodes frames from the FIFO for as long as it holds at least `fewest` samples.
  void encode_samples(int fewest) {
    for (int waiting = av_audio_fifo_size(samples_.get()); waiting >= fewest;
         waiting -= frame_size()) {
      const ffmpeg::FramePtr frame = format_.silence(std::min(waiting, frame_size()));
      frame->pts = position_.value_or(0) - waiting;
      av_audio_fifo_read(samples_.get(), reinterpret_cast<void**>(frame->extended_data),
                         frame->nb_samples);
      encode(frame.get());
    }
  }

  void encode(const AVFrame* frame) {
    ffmpeg::check(avcodec_send_frame(encoder_.get(), frame), cannot_encode);
    const ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
    while (avcodec_receive_packet(encoder_.get(), packet.get()) >= 0) {
      if (adts_format_ != 0) {
        add_adts_header(*packet, adts_format_);
      }
      send(*packet, from_ticks(packet->pts, encoder_->time_base),
           from_ticks(packet->duration, encoder_->time_base));
    }
  }

  static constexpr auto cannot_encode = "the sound cannot be encoded";

  unsigned adts_format_;
  ffmpeg::CodecPtr encoder_;
  SoundFormat format_;
  Owned<AVAudioFifo, av_audio_fifo_free> samples_;  // samples that do not yet fill an encoder frame
  std::optional<SoundDecoder> decoder_;   // made at the first packet, once the range is known
  std::optional<std::int64_t> position_;  // in samples of the output: where the audio so far ends
};

}  // namespace

std::optional<Conversion> encode_sound(const ScannedTrack& track, const FileType& type) {
  const AVCodecParameters& source = *track.coded;
  if (!type.holds_audio() || source.sample_rate <= 0 || source.ch_layout.nb_channels <= 0 ||
      !open_track_decoder(source)) {
    return std::nullopt;
  }
  const bool is_deep = av_get_bytes_per_sample(static_cast<AVSampleFormat>(source.format)) > 2;
  // AVI cannot start a track late, nor can MP4 once the header of a recording has been written.
  const bool starts_at_zero =
      type.timing == Timing::grid || (type.timing == Timing::edit_list && track.packets == 0);
  for (const SoundCodec& choice : sound_codecs_for(type, is_deep)) {
    ffmpeg::CodecPtr encoder = open_sound_encoder(choice, source, type);
    const ffmpeg::ParametersPtr coded(ffmpeg::allocated(avcodec_parameters_alloc()));
    if (encoder && avcodec_parameters_from_context(coded.get(), encoder.get()) >= 0 &&
        can_hold(type, *coded)) {
      return Conversion{std::make_unique<SoundEncoder>(std::move(encoder), *coded, starts_at_zero),
                        choice.title};
    }
  }
  return std::nullopt;
}

std::unique_ptr<TrackWriter> encode_sound_as_before(const ScannedTrack& track) {
  const AVCodecParameters& coded = *track.coded;
  ffmpeg::CodecPtr encoder = open_same_encoder(coded);
  if (!encoder) {
    return nullptr;
  }
  const bool is_aac = coded.codec_id == AV_CODEC_ID_AAC;
  const unsigned adts_format = is_aac ? track.first_format_bits : 0;
  // The first two bytes of AAC's parameters give its profile, rate and channels.
  const auto parameters = [&](const std::uint8_t* bytes, int size) {
    return std::span(bytes, static_cast<std::size_t>(is_aac ? std::min(size, 2) : size));
  };
  const auto own = parameters(encoder->extradata, encoder->extradata_size);
  // ADTS has the profile less 1 in two bits, and then the rate's index in four.
  const bool is_same =
      adts_format != 0 ? own.size() == 2 && ((adts_format >> 10U) & 0x3FU) + 0x10 ==
                                                ((own[0] * 2U) | (own[1] / 128U))
                       : std::ranges::equal(own, parameters(coded.extradata, coded.extradata_size));
  return is_same ? std::make_unique<SoundEncoder>(std::move(encoder), coded, false, adts_format)
                 : nullptr;
}

}  // namespace blitlens
