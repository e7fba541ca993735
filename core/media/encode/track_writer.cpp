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
    // A packet without a timestamp follows directly after the previous packet.
    const std::optional<Duration> stamp = source.time();
    const Duration time = stamp ? range().output_time(*stamp) : next_time_;
    const Duration duration = source.duration() > Duration{} ? source.duration() : usual_duration_;
    next_time_ = time + duration;
    source.packet->flags &= ~AV_PKT_FLAG_DISCARD;

    // Without an edit list, a packet before 0 makes the muxer delay all streams. That is accepted
    // only to keep the real start of the audio, in a whole export.
    const bool may_start_early =
        timing_ == Timing::edit_list || (timing_ == Timing::timestamps && range().is_whole());
    constexpr std::chrono::microseconds rounding(5);
    if (time > -rounding || (may_start_early && next_time_ > rounding)) {
      if (preroll_) {
        send(*preroll_->packet, preroll_->time, preroll_->duration);
        preroll_.reset();
      }
      send(*source.packet, time, duration);
    } else if (may_start_early) {
      preroll_ = {std::move(source.packet), time, duration};
    }
  }

 private:
  struct HeldPacket {
    ffmpeg::PacketPtr packet;
    Duration time;
    Duration duration;
  };

  Timing timing_;
  Duration usual_duration_;
  Duration next_time_{};
  std::optional<HeldPacket> preroll_;  // the last packet before the range, which primes the decoder
};

/// Copies a subtitle or data track.
class CopiedEvents final : public TrackWriter {
 public:
  explicit CopiedEvents(const ScannedTrack& track)
      : TrackWriter(*track.coded, track.stream->time_base) {}

  void write(SourcePacket& source) override {
    latest_ = source.time().value_or(latest_);
    source.packet->flags &= ~AV_PKT_FLAG_DISCARD;
    // A whole export also keeps data from before the first frame, moved to the start of the output.
    const bool is_early = range().is_whole() && source.track.type != AVMEDIA_TYPE_SUBTITLE;
    send_clipped(*source.packet,
                 is_early ? std::max(latest_, range().start - range().lead) : latest_,
                 source.duration());
  }

 private:
  Duration latest_{};
};

}  // namespace

AVStream& TrackWriter::add_to(AVFormatContext& output, const ExportRange& range) {
  range_ = &range;
  output_ = &output;
  stream_ = &add_stream(output, *coded_, tick_);
  return *stream_;
}

void TrackWriter::take_over(const TrackWriter& earlier) {
  range_ = earlier.range_;
  output_ = earlier.output_;
  stream_ = earlier.stream_;
  last_dts_ = earlier.last_dts_;
}

void TrackWriter::send(AVPacket& packet, Duration time, Duration duration) {
  const AVRational tick = stream_->time_base;
#if LIBAVFORMAT_VERSION_MAJOR < 60
  // Readers of Matroska subtract Opus's codec delay, which the muxer adds only from FFmpeg 6 on.
  if (const std::string_view muxer = output_->oformat->name;
      coded_->codec_id == AV_CODEC_ID_OPUS && (muxer == "matroska" || muxer == "webm")) {
    time += from_ticks(coded_->initial_padding, {1, 48000});
  }
#endif
  packet.dts = to_ticks(time, tick);
  if (last_dts_ && packet.dts <= *last_dts_) {
    packet.dts = *last_dts_ + 1;  // the muxer refuses a dts that does not increase
  }
  last_dts_ = packet.pts = packet.dts;
  packet.duration = to_ticks(duration, tick);
  packet.stream_index = stream_->index;
  packet.pos = -1;
  ffmpeg::check(av_interleaved_write_frame(output_, &packet), "cannot be written");
}

void TrackWriter::send_clipped(AVPacket& packet, Duration time, Duration duration) {
  time = range_->output_time(time);
  const Duration start = std::max(time, Duration{});
  const Duration end = std::min(time + duration, range_->end());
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

}  // namespace blitlens
