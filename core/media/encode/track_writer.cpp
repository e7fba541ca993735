#include "core/media/encode/track_writer.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

class CopiedSound final : public TrackWriter {
 public:
  CopiedSound(const ScannedTrack& track, Timing timing)
      : TrackWriter(*track.coded, track.stream->time_base),
        timing_(timing),
        usual_duration_(track.packet_duration) {}

  void write(SourcePacket& source) override {
    // Where a timestamp is missing, the sound just goes on.
    const std::optional<Duration> stamp = source.time();
    const Duration time = stamp ? cut().output_time(*stamp) : next_time_;
    const Duration duration = source.duration() > Duration{} ? source.duration() : usual_duration_;
    next_time_ = time + duration;
    source.packet->flags &= ~AV_PKT_FLAG_DISCARD;

    // Without an edit list, a packet before 0 makes the muxer delay everything. That is worth it
    // only for the sound's own start.
    const bool may_start_early =
        timing_ == Timing::edit_list || (timing_ == Timing::timestamps && cut().is_whole());
    constexpr std::chrono::microseconds rounding(5);
    if (time > -rounding || (may_start_early && next_time_ > rounding)) {
      if (const std::optional<Held> held = std::exchange(run_up_, std::nullopt)) {
        send(*held->packet, held->time, held->duration);
      }
      send(*source.packet, time, duration);
    } else if (may_start_early) {
      run_up_ = {std::move(source.packet), time, duration};
    }
  }

 private:
  struct Held {
    ffmpeg::PacketPtr packet;
    Duration time;
    Duration duration;
  };

  Timing timing_;
  Duration usual_duration_;
  Duration next_time_{};
  std::optional<Held> run_up_;  // the last packet before the cut, which its decoder needs
};

/// Subtitles or data.
class CopiedEvents final : public TrackWriter {
 public:
  explicit CopiedEvents(const ScannedTrack& track)
      : TrackWriter(*track.coded, track.stream->time_base) {}

  void write(SourcePacket& source) override {
    latest_ = source.time().value_or(latest_);
    source.packet->flags &= ~AV_PKT_FLAG_DISCARD;
    // A whole export keeps what comes before the first frame too, at that frame's time.
    const bool is_early = cut().is_whole() && source.track.type != AVMEDIA_TYPE_SUBTITLE;
    send_clipped(*source.packet, is_early ? std::max(latest_, cut().start - cut().lead) : latest_,
                 source.duration());
  }

 private:
  Duration latest_{};
};

}  // namespace

AVStream& TrackWriter::add_to(AVFormatContext& output, const Cut& cut) {
  cut_ = &cut;
  output_ = &output;
  stream_ = &add_stream(output, *coded_, tick_);
  return *stream_;
}

void TrackWriter::send(AVPacket& packet, Duration time, Duration duration) {
  const AVRational tick = stream_->time_base;
  packet.dts = to_ticks(time, tick);
  if (last_dts_ && packet.dts <= *last_dts_) {
    packet.dts = *last_dts_ + 1;  // or the muxer would refuse it
  }
  last_dts_ = packet.pts = packet.dts;
  packet.duration = to_ticks(duration, tick);
  packet.stream_index = stream_->index;
  packet.pos = -1;
  ffmpeg::check(av_interleaved_write_frame(output_, &packet), "cannot be written");
}

void TrackWriter::send_clipped(AVPacket& packet, Duration time, Duration duration) {
  time = cut_->output_time(time);
  const Duration start = std::max(time, Duration{});
  const Duration end = std::min(time + duration, cut_->end());
  if (time >= Duration{} || end > start) {
    send(packet, start, std::max(end - start, Duration{}));
  }
}

std::unique_ptr<TrackWriter> copy_track(const ScannedTrack& track, const FileType& type) {
  if (track.coded->codec_type == AVMEDIA_TYPE_AUDIO) {
    return std::make_unique<CopiedSound>(track, type.timing);
  }
  return std::make_unique<CopiedEvents>(track);
}

ffmpeg::CodecPtr open_track_decoder(const AVCodecParameters& coded) {
  const AVCodec* codec = avcodec_find_decoder(coded.codec_id);
  ffmpeg::CodecPtr decoder(ffmpeg::allocated(avcodec_alloc_context3(codec)));
  decoder->pkt_timebase = duration_tick;
  const bool opens = codec != nullptr &&
                     avcodec_parameters_to_context(decoder.get(), &coded) >= 0 &&
                     avcodec_open2(decoder.get(), codec, nullptr) >= 0;
  return opens ? std::move(decoder) : nullptr;
}

}  // namespace blitlens
