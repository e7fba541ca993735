#include <algorithm>
#include <utility>

#include "core/media/encode/track_writer.hpp"

namespace blitlens {
namespace {

/// Rewrites text subtitles in another format.
class SubtitleConverter final : public TrackWriter {
 public:
  SubtitleConverter(ffmpeg::CodecPtr decoder, ffmpeg::CodecPtr encoder,
                    const AVCodecParameters& coded)
      : TrackWriter(coded, encoder->time_base),
        decoder_(std::move(decoder)),
        encoder_(std::move(encoder)) {}

  void write(SourcePacket& source) override {
    const std::optional<Duration> time = source.time();
    source.packet->pts = source.packet->dts = time ? time->count() : AV_NOPTS_VALUE;
    source.packet->duration = source.duration().count();
    AVSubtitle cue{};
    const Owned<AVSubtitle, avsubtitle_free> release(&cue);
    int is_complete = 0;
    if (avcodec_decode_subtitle2(decoder_.get(), &cue, &is_complete, source.packet.get()) < 0) {
      note_failure();
    } else if (is_complete != 0 && cue.num_rects > 0 && cue.pts != AV_NOPTS_VALUE) {
      encode(cue);
    }
  }

 private:
  void encode(AVSubtitle& cue) {
    using std::chrono::milliseconds;
    const milliseconds delay(std::exchange(cue.start_display_time, 0));
    const Duration start = from_ticks(cue.pts, {1, AV_TIME_BASE}) + delay;

    constexpr int most_bytes = 1 << 16;
    const ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
    ffmpeg::check(av_new_packet(packet.get(), most_bytes), "a subtitle cannot be converted");
    const int bytes = avcodec_encode_subtitle(encoder_.get(), packet->data, most_bytes, &cue);
    if (bytes < 0) {
      note_failure();
    } else if (bytes > 0) {
      av_shrink_packet(packet.get(), bytes);
      packet->flags = AV_PKT_FLAG_KEY;
      send_clipped(*packet, start, milliseconds(cue.end_display_time) - delay);
    }
  }

  ffmpeg::CodecPtr decoder_;
  ffmpeg::CodecPtr encoder_;
};

std::pair<AVCodecID, std::string_view> subtitle_codec_for(const FileType& type) {
  if (type.timing == Timing::edit_list) {
    return {AV_CODEC_ID_MOV_TEXT, "MP4 timed text"};
  }
  if (type.extension == "webm") {
    return {AV_CODEC_ID_WEBVTT, "WebVTT"};
  }
  return {AV_CODEC_ID_SUBRIP, "SubRip"};
}

}  // namespace

std::optional<Conversion> convert_subtitles(const ScannedTrack& track, const FileType& type) {
  const auto [id, title] = subtitle_codec_for(type);
  const AVCodecDescriptor* source = avcodec_descriptor_get(track.coded->codec_id);
  const AVCodec* codec = avcodec_find_encoder(id);
  if (source == nullptr || (source->props & AV_CODEC_PROP_TEXT_SUB) == 0 || codec == nullptr) {
    return std::nullopt;
  }
  ffmpeg::CodecPtr decoder = open_track_decoder(*track.coded);
  if (!decoder || decoder->subtitle_header == nullptr) {
    return std::nullopt;
  }
  ffmpeg::CodecPtr encoder(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  encoder->time_base = {1, 1000};
  // FFmpeg passes text subtitles on as ASS, whose styles are in this header.
  const std::span header(decoder->subtitle_header, decoder->subtitle_header_size);
  encoder->subtitle_header =
      static_cast<std::uint8_t*>(ffmpeg::allocated(av_mallocz(header.size() + 1)));
  encoder->subtitle_header_size = decoder->subtitle_header_size;
  std::ranges::copy(header, encoder->subtitle_header);

  const ffmpeg::ParametersPtr coded(ffmpeg::allocated(avcodec_parameters_alloc()));
  if (avcodec_open2(encoder.get(), codec, nullptr) < 0 ||
      avcodec_parameters_from_context(coded.get(), encoder.get()) < 0 || !can_hold(type, *coded)) {
    return std::nullopt;
  }
  return Conversion{
      std::make_unique<SubtitleConverter>(std::move(decoder), std::move(encoder), *coded), title};
}

}  // namespace blitlens
