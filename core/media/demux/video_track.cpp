#include "core/media/demux/video_track.hpp"

#include <utility>

#include "core/media/demux/packet_reader.hpp"
#include "core/media/syntax/nal_units.hpp"
#include "core/media/syntax/netpbm.hpp"
#include "core/media/syntax/vpx.hpp"

namespace blitlens {
namespace {

constexpr int highest_frame_rate = 10000;

}  // namespace

std::shared_ptr<const VideoTrack> track_in(const std::shared_ptr<Container>& part,
                                           AVStream& stream) {
  return std::make_shared<VideoTrack>(VideoTrack{
      part, &stream, part->crop_of(stream), part->end_of_edits(stream),
      part->orientation_of(stream), part->colour_of(stream), part->alpha_stream_of(stream)});
}

Ratio frame_rate_of(AVFormatContext& context, AVStream& stream) {
  const AVRational guess = av_guess_frame_rate(&context, &stream, nullptr);
  const bool is_plausible = guess.num > 0 && guess.den > 0 && av_q2d(guess) <= highest_frame_rate;
  return is_plausible ? Ratio{guess.num, guess.den} : Ratio{25, 1};
}

PacketMark mark_of(const SourcePacket& packet, std::int64_t ordinal,
                   StreamHeaders::Shared headers) {
  const AVPacket& own = *packet.packet;
  const AVCodecParameters& coded = *packet.stream().codecpar;
  PacketMark mark{
      .ordinal = ordinal,
      .place = place_of(packet),
      .duration = packet.duration(),
      .is_key = (own.flags & AV_PKT_FLAG_KEY) != 0 && !vpx::has_predicted_alpha(own, coded),
      .is_hidden = (own.flags & AV_PKT_FLAG_DISCARD) != 0 || ffmpeg::is_without_picture(own, coded),
      .headers = StreamHeaders::after(own, coded, std::move(headers))};
  if (packet.part->has_timestamps()) {
    mark.time = packet.media_time(own.pts);
    mark.decoding_time = packet.media_time(own.dts);
  } else if (mark.duration < Duration(std::chrono::seconds(1)) / highest_frame_rate) {
    mark.duration = {};  // from version 6.1, FFmpeg gives a raw stream's packets one tick
  }
  return mark;
}

bool is_netpbm(AVCodecID codec) {
  return codec == AV_CODEC_ID_PGM || codec == AV_CODEC_ID_PPM || codec == AV_CODEC_ID_PAM;
}

ImageTags inspect_image(AVPacket& packet, AVCodecID codec) {
  const std::span bytes(packet.data, packet.size);
  ImageTags tags;
  if (codec == AV_CODEC_ID_WEBP) {
    tags = webp_tags(bytes);
    if (tags.is_animated) {
      throw Error("animated WebP is not supported by this FFmpeg");
    }
  } else if (is_netpbm(codec)) {
    if (const std::optional<NetpbmHeader> header = NetpbmHeader::of(bytes)) {
      tags.depth = header->depth();
      ffmpeg::replace_data(packet, header->unscaled(bytes));
    }
  } else if (codec == AV_CODEC_ID_PNG) {
    tags = png_tags(bytes);
    if (const std::vector<std::uint8_t> rewritten = png_with_palette(bytes); !rewritten.empty()) {
      ffmpeg::replace_data(packet, rewritten);
    }
  }
  return tags;
}

}  // namespace blitlens
