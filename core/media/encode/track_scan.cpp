#include "core/media/encode/track_scan.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// The format fields in an audio packet's own header, which a container states only once for the
/// whole track. 0 if the packet has no such header.
unsigned format_bits(const AVPacket& packet, AVCodecID codec) {
  const std::span bytes(packet.data, packet.size);
  constexpr unsigned is_known = 1U << 16U;
  if (bytes.size() < 7) {
    return 0;
  }
  if (codec == AV_CODEC_ID_AAC && bytes[0] == 0xFF && (bytes[1] & 0xF6U) == 0xF0) {
    return is_known | (bytes[2] & 0xFDU) << 8U | (bytes[3] & 0xC0U);  // profile, rate and channels
  }
  if ((codec == AV_CODEC_ID_MP2 || codec == AV_CODEC_ID_MP3) && bytes[0] == 0xFF) {
    return is_known | (bytes[1] & 0x1EU) << 8U | (bytes[2] & 0x0CU);  // version, layer and rate
  }
  if ((codec == AV_CODEC_ID_AC3 || codec == AV_CODEC_ID_EAC3) && bytes[0] == 0x0B) {
    return is_known | (bytes[4] & 0xC0U);  // rate
  }
  return 0;
}

bool is_same_format(const AVCodecParameters& one, const AVCodecParameters& other) {
  // FLAC headers differ in the recording's length and checksum, which does not matter, because FLAC
  // frames are self-describing.
  const bool headers_agree =
      one.codec_id == AV_CODEC_ID_FLAC
          ? one.bits_per_raw_sample == other.bits_per_raw_sample
          : std::ranges::equal(std::span(one.extradata, one.extradata_size),
                               std::span(other.extradata, other.extradata_size));
  return one.codec_id == other.codec_id && one.sample_rate == other.sample_rate &&
         one.ch_layout.nb_channels == other.ch_layout.nb_channels &&
         (headers_agree || one.codec_type != AVMEDIA_TYPE_AUDIO);
}

/// Decodes the packet, and sets the sample rate, format and channels in `coded` from the result.
/// False if the packet does not decode.
bool read_format_by_decoding(const AVPacket& packet, AVCodecParameters& coded) {
  const ffmpeg::CodecPtr decoder = open_track_decoder(coded);
  const ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  if (!decoder || avcodec_send_packet(decoder.get(), &packet) < 0 ||
      avcodec_receive_frame(decoder.get(), frame.get()) < 0) {
    return false;
  }
  coded.sample_rate = frame->sample_rate;
  coded.format = frame->format;
  coded.frame_size = frame->nb_samples;
  return av_channel_layout_copy(&coded.ch_layout, &frame->ch_layout) >= 0;
}

void merge_format(ScannedTrack& track, const AVCodecParameters& other) {
  AVCodecParameters& coded = *track.coded;
  if (is_same_format(coded, other)) {
    return;
  }
  track.changes_format = true;
  coded.sample_rate = std::max(coded.sample_rate, other.sample_rate);
  if (other.ch_layout.nb_channels > coded.ch_layout.nb_channels) {
    av_channel_layout_copy(&coded.ch_layout, &other.ch_layout);
  }
}

class TrackScanner {
 public:
  void add(const SourcePacket& packet) {
    if (packet.part != part_) {
      part_ = packet.part;
      format_is_known_ = false;
    }
    if (track.stream == nullptr) {
      track = {.ids = {packet.track}, .part = packet.part, .stream = &packet.stream()};
    }
    follow_format(packet);
    ++track.packets;

    const std::optional<Duration> time = packet.time();
    if (time && !track.start && (packet.packet->flags & AV_PKT_FLAG_DISCARD) == 0) {
      track.start = time;
    } else if (time && track.start) {
      track.has_gaps = track.has_gaps || *time - track.end > 100ms;
    }
    const Duration own = packet.duration();
    track.end = time.value_or(track.end) + (own > Duration{} ? own : track.packet_duration);
  }

  ScannedTrack track;

 private:
  void follow_format(const SourcePacket& packet) {
    const AVCodecParameters& listed = *packet.stream().codecpar;
    const unsigned bits = format_bits(*packet.packet, listed.codec_id);
    // A change counts only when two packets in a row show it, because a single one may be damaged.
    const bool has_changed = bits != 0 && bits != bits_ && bits == previous_bits_;
    previous_bits_ = bits;
    if (format_is_known_ && !has_changed) {
      return;
    }
    ffmpeg::ParametersPtr now = ffmpeg::copy_of(listed);
    // Probing reads ahead, so what the container lists may be a later format.
    if (listed.codec_type == AVMEDIA_TYPE_AUDIO && (bits != 0 || listed.sample_rate == 0)) {
      constexpr int most_attempts = 200;
      const bool has_decoded = read_format_by_decoding(*packet.packet, *now);
      failures_ += has_decoded ? 0 : 1;
      if (!has_decoded && failures_ < most_attempts) {
        return;
      }
    }
    format_is_known_ = true;
    bits_ = bits;
    if (track.coded) {
      merge_format(track, *now);
      return;
    }
    if (now->sample_rate > 0) {
      track.packet_duration = from_ticks(now->frame_size, {1, now->sample_rate});
    }
    track.coded = std::move(now);
    track.first_format_bits = bits;
  }

  std::shared_ptr<Container> part_;
  bool format_is_known_ = false;
  unsigned bits_ = 0;
  unsigned previous_bits_ = 0;
  int failures_ = 0;
};

/// Whether a broadcast has moved the earlier stream's audio to a stream of `part`, judging by all
/// but their times.
bool may_continue(const Container& part, const AVStream& later, const AVStream& earlier) {
  return ffmpeg::is_broadcast(part.format()) && later.codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
         earlier.codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
         ffmpeg::tag_of(later.metadata, "language") == ffmpeg::tag_of(earlier.metadata, "language");
}

constexpr Duration longest_overlap = 100ms;  // of a track and the one that continues it

}  // namespace

bool has_first_format(const SourcePacket& packet, const ScannedTrack& track) {
  const AVCodecParameters& listed = *packet.stream().codecpar;
  if (listed.codec_id != track.coded->codec_id) {
    return false;
  }
  const unsigned bits = format_bits(*packet.packet, listed.codec_id);
  return bits != 0 ? bits == track.first_format_bits
                   : track.stream->codecpar->sample_rate == 0 ||
                         is_same_format(listed, *track.stream->codecpar);
}

bool continues(const SourcePacket& packet, const ScannedTrack& earlier, Duration end) {
  return may_continue(*packet.part, packet.stream(), *earlier.stream) &&
         packet.time() >= end - longest_overlap;
}

std::vector<ScannedTrack> scan_tracks(PacketReader& reader, const std::stop_token& stop) {
  const auto is_stopped = [&] { return stop.stop_requested(); };
  return scan_tracks([&] { return is_stopped() ? std::nullopt : reader.next(is_stopped); });
}

std::vector<ScannedTrack> scan_tracks(const std::function<std::optional<SourcePacket>()>& next) {
  std::map<TrackId, TrackScanner> scanners;
  while (const std::optional<SourcePacket> packet = next()) {
    scanners[packet->track].add(*packet);
  }

  std::vector<ScannedTrack> tracks;
  for (auto& [id, scanner] : scanners) {
    ScannedTrack& track = scanner.track;
    if (!track.coded) {
      track.coded = ffmpeg::copy_of(*track.stream->codecpar);
    }
    const auto earlier = std::ranges::find_if(tracks, [&](const ScannedTrack& other) {
      return may_continue(*track.part, *track.stream, *other.stream) &&
             track.start >= other.end - longest_overlap;
    });
    if (earlier == tracks.end()) {
      tracks.push_back(std::move(track));
      continue;
    }
    earlier->ids.insert(id);
    merge_format(*earlier, *track.coded);
    earlier->changes_format = earlier->changes_format || track.changes_format;
    earlier->has_gaps = earlier->has_gaps || track.has_gaps || track.start > earlier->end + 100ms;
    earlier->packets += track.packets;
    earlier->end = track.end;
  }
  std::ranges::sort(tracks, {}, [](const ScannedTrack& track) {
    return std::pair(track.part->start(), track.stream->index);
  });
  return tracks;
}

}  // namespace blitlens
