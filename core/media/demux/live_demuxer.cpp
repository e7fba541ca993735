#include "core/media/demux/live_demuxer.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/media/demux/live_connection.hpp"

namespace blitlens {
namespace {

bool has_same_coding(const AVCodecParameters& one, const AVCodecParameters& other) {
  return one.codec_type == other.codec_type && one.codec_id == other.codec_id;
}

}  // namespace

LivePacket LivePacket::clone() const {
  return {source.clone(), video, mark, arrival};
}

class LiveDemuxer::Reader : Immovable {
 public:
  Reader(const Input& input, const std::stop_token& stop, const LiveOptions& options)
      : connection(input, stop, options),
        part_(connection.describe()),
        timeline_([this] { return read(); }, !is_real_time(connection.kind())) {
    AVStream& video = part_->select_video(input.stream);
    video_ = video.index;
    first_track = track_ = track_in(part_, video);
    info = {.input = input,
            .container = part_->format().name,
            .codec = avcodec_get_name(video.codecpar->codec_id),
            .frame_rate =
                input.raw && connection.kind() != InputKind::camera
                    ? input.rate
                    : frame_rate_of(connection.context(), *connection.context().streams[video_]),
            .stream = video_,
            .streams = part_->video_streams(),
            .audio_streams = part_->audio_streams(&video)};
    discard_unwanted();
  }

  std::optional<LivePacket> next() {
    while (!origin_ || early_.empty()) {
      std::optional<SourcePacket> source = timeline_.next();
      if (!source) {
        return std::nullopt;
      }
      add(std::move(*source));
    }
    LivePacket packet = std::move(early_.front());
    early_.pop_front();
    count_from_origin(packet, *origin_);
    return packet;
  }

  LiveConnection connection;
  MediaInfo info;
  std::shared_ptr<const VideoTrack> first_track;

 private:
  bool is_wanted(const AVStream& stream) const {
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO
               ? stream.index == video_
               : part_->share_a_program(stream, *part_->streams()[video_]);
  }

  /// This saves downloading the other variants of an HLS stream.
  void discard_unwanted() const {
    for (const AVStream* stream : part_->streams()) {
      if (!is_wanted(*stream)) {
        connection.context().streams[stream->index]->discard = AVDISCARD_ALL;
      }
    }
  }

  /// A broadcast can add streams, reveal their codecs late, and begin another recording.
  void follow_changes(int index) {
    const AVFormatContext& now = connection.context();
    if (connection.start() != part_->start()) {
      part_ = connection.describe();
      video_ = part_->select_video(std::nullopt).index;
      discard_unwanted();
    } else if (now.nb_streams != part_->streams().size() ||
               !has_same_coding(*now.streams[index]->codecpar,
                                *part_->streams()[index]->codecpar)) {
      part_ = connection.describe();
    }
  }

  std::optional<SourcePacket> read() {
    ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
    while (connection.read(*packet)) {
      follow_changes(packet->stream_index);
      // An empty packet would tell a decoder that the stream has ended.
      if (const AVStream& stream = *part_->streams()[packet->stream_index];
          packet->size > 0 && is_wanted(stream)) {
        const int rank = stream.index == video_ ? 0 : part_->rank_of(stream);
        return SourcePacket{std::move(packet), part_, {stream.codecpar->codec_type, rank}};
      }
    }
    return std::nullopt;
  }

  /// Sound can come before the first keyframe, whose time is needed to place it, so it waits.
  void add(SourcePacket source) {
    constexpr std::size_t most_waiting = 1024;
    constexpr std::int64_t longest_gop = 600;  // some encoders mark no keyframes at all
    LivePacket packet{.source = std::move(source), .arrival = Clock::now()};
    if (packet.source.track.type == AVMEDIA_TYPE_VIDEO) {
      describe_video(packet);
      if (!origin_ && !packet.is_key() && packet.mark.ordinal < longest_gop) {
        return;
      }
      if (!origin_) {
        start_at(packet.mark);
      }
    }
    early_.push_back(std::move(packet));
    if (early_.size() > most_waiting) {
      early_.pop_front();
    }
  }

  void start_at(const PacketMark& first) {
    // An edit list hides the frames before time 0.
    const Duration time = first.time.value_or(first.decoding_time.value_or(Duration{}));
    origin_ = first.is_hidden ? std::max(time, Duration{}) : time;
    std::erase_if(early_, [&](const LivePacket& packet) {
      return packet.source.time() < *origin_ - std::chrono::seconds(1);
    });
  }

  void describe_video(LivePacket& packet) {
    SourcePacket& source = packet.source;
    AVStream& stream = source.stream();
    if (source.part->start() != track_->part->start() ||
        !has_same_coding(*stream.codecpar, *track_->stream->codecpar)) {
      track_ = track_in(source.part, stream);
      headers_ = std::make_shared<StreamHeaders>();
    }
    packet.video = track_;
    PacketMark& mark = packet.mark;
    mark = mark_of(source, next_ordinal_++, headers_);
    mark.image = inspect_image(*source.packet, stream.codecpar->codec_id);
    headers_ = mark.headers;

    const std::string_view format = source.part->format().name;
    const bool has_timestamps =
        source.part->has_timestamps() && format != "mpjpeg" && !format.ends_with("_pipe");
    if (!has_timestamps && is_real_time(connection.kind())) {
      mark.time = packet.arrival.time_since_epoch();
      mark.decoding_time.reset();
    } else if (!source.part->has_timestamps()) {
      const Ratio rate = info.frame_rate;
      mark.time = invented_time_;
      invented_time_ += mark.duration > Duration{}
                            ? mark.duration
                            : from_ticks(1, {rate.denominator, rate.numerator});
    }
  }

  static void count_from_origin(LivePacket& packet, Duration origin) {
    PacketMark& mark = packet.mark;
    for (std::optional<Duration>* time :
         {&packet.source.shift, &mark.time, &mark.decoding_time, &mark.place.shift}) {
      if (*time) {
        **time -= origin;
      }
    }
  }

  std::shared_ptr<Container> part_;
  int video_ = 0;  // the chosen stream's index
  TimelineMap timeline_;

  std::shared_ptr<const VideoTrack> track_;
  StreamHeaders::Shared headers_ = std::make_shared<StreamHeaders>();
  std::int64_t next_ordinal_ = 0;
  Duration invented_time_{};  // for a stream without timestamps
  std::optional<Duration> origin_;
  std::deque<LivePacket> early_;  // read, and not yet returned
};

LiveDemuxer::LiveDemuxer(const Input& input, const std::stop_token& stop,
                         const LiveOptions& options)
    : reader_(std::make_unique<Reader>(input, stop, options)) {}

LiveDemuxer::~LiveDemuxer() = default;

InputKind LiveDemuxer::kind() const {
  return reader_->connection.kind();
}

const MediaInfo& LiveDemuxer::info() const {
  return reader_->info;
}

const std::shared_ptr<const VideoTrack>& LiveDemuxer::track() const {
  return reader_->first_track;
}

std::optional<LivePacket> LiveDemuxer::next() {
  try {
    std::optional<LivePacket> packet = reader_->next();
    // An interrupted demuxer hands over the part of a frame that it has.
    return reader_->connection.is_stopped() ? std::nullopt : std::move(packet);
  } catch (const Error&) {
    if (reader_->connection.is_stopped()) {
      return std::nullopt;
    }
    throw;
  }
}

bool LiveDemuxer::ends_early() const {
  return reader_->connection.ends_early();
}

}  // namespace blitlens
