#include "core/export/soundtrack.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/export/muxer.hpp"
#include "core/export/ticks.hpp"

namespace blitlens {
namespace {

AVStream& add_copy_of(const AVStream& source, AVFormatContext& output) {
  AVStream& copy = *ffmpeg::allocated(avformat_new_stream(&output, nullptr));
  ffmpeg::check(avcodec_parameters_copy(copy.codecpar, source.codecpar), "cannot copy the audio");
  AVCodecParameters& coded = *copy.codecpar;
  coded.codec_tag = 0;  // each container has its own
  if (coded.codec_id == AV_CODEC_ID_MP3 || coded.codec_id == AV_CODEC_ID_AC3) {
    coded.block_align = 0;  // an AVI's is wrong anywhere else
  }
  copy.time_base = source.time_base;
  copy.disposition = source.disposition;
  for (const char* key : {"language", "title"}) {
    if (const AVDictionaryEntry* entry = av_dict_get(source.metadata, key, nullptr, 0)) {
      av_dict_set(&copy.metadata, key, entry->value, 0);
    }
  }
  return copy;
}

/// By writing a header to memory, since few muxers say beforehand.
bool can_hold(const FileType& type, const AVStream& audio) {
  if (!type.holds_audio()) {
    return false;
  }
  if (std::string_view(type.muxer) == "mpegts") {
    // It takes any other too, as data that nothing plays.
    constexpr std::array playable{AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_MP2,
                                  AV_CODEC_ID_MP3, AV_CODEC_ID_AC3,      AV_CODEC_ID_EAC3,
                                  AV_CODEC_ID_DTS, AV_CODEC_ID_TRUEHD,   AV_CODEC_ID_OPUS};
    if (std::ranges::count(playable, audio.codecpar->codec_id) == 0) {
      return false;
    }
  }
  const OutputPtr trial = make_output(type);
  add_copy_of(audio, *trial);
  ffmpeg::check(avio_open_dyn_buf(&trial->pb), "cannot copy the audio");
  const bool succeeded = avformat_write_header(trial.get(), nullptr) >= 0;
  std::uint8_t* header = nullptr;
  avio_close_dyn_buf(std::exchange(trial->pb, nullptr), &header);
  av_free(header);
  return succeeded;
}

}  // namespace

Soundtrack::Soundtrack(const std::filesystem::path& file, int video_stream, const FileType& type,
                       std::stop_token stop)
    : timing_(type.timing),
      stop_(std::move(stop)),
      container_(ffmpeg::open_container(file, std::nullopt)) {
  choose_tracks(type);
  if ((container_->iformat->flags & AVFMT_TS_DISCONT) != 0 &&
      std::cmp_less(video_stream, container_->nb_streams)) {
    container_->streams[video_stream]->discard = AVDISCARD_DEFAULT;
    video_ = container_->streams[video_stream];
  }
}

void Soundtrack::choose_tracks(const FileType& type) {
  for (AVStream* stream : std::span(container_->streams, container_->nb_streams)) {
    const AVCodecParameters& coded = *stream->codecpar;
    const std::string_view codec = avcodec_get_name(coded.codec_id);
    const bool is_audio = coded.codec_type == AVMEDIA_TYPE_AUDIO;
    stream->discard = AVDISCARD_ALL;
    if (is_audio && can_hold(type, *stream)) {
      stream->discard = AVDISCARD_DEFAULT;
      tracks_[stream->index].source = stream;
    } else if (is_audio) {
      const FileType& roomiest = *std::ranges::find(file_types(), "mkv", &FileType::extension);
      notices_.push_back(fmt::format("audio stream {} is left out, since .{} cannot hold its {}{}",
                                     stream->index, type.extension, codec,
                                     can_hold(roomiest, *stream) ? "; .mkv can" : ""));
    } else if (coded.codec_type == AVMEDIA_TYPE_SUBTITLE) {
      notices_.push_back(fmt::format("subtitle stream {} is left out", stream->index));
    }
  }
}

void Soundtrack::align(const Cut& cut) {
  cut_ = cut;
  const Duration start = cut.timestamp_of_frame_0 + cut.start;
  for (const auto& [index, track] : tracks_) {
    if (cut_.is_whole() && timing_ != Timing::grid && track.source->start_time != AV_NOPTS_VALUE) {
      // What comes before 0 is the encoder's priming.
      const Duration begins = from_ticks(track.source->start_time, track.source->time_base);
      lead_ = std::max(lead_, start - std::max(begins, Duration{}));
    }
  }
  for (auto& [index, track] : tracks_) {
    track.offset = to_ticks(lead_ - start, track.source->time_base);
  }
}

void Soundtrack::add_streams_to(AVFormatContext& output) {
  for (auto& [index, track] : tracks_) {
    track.target = &add_copy_of(*track.source, output);
  }
}

AVPacket* Soundtrack::next_before(Duration time) {
  if (!waiting_ && !read()) {
    return nullptr;
  }
  Track& track = tracks_.at(waiting_->stream_index);
  if (from_ticks(waiting_->dts, track.source->time_base) - lead_ >= time) {
    return nullptr;
  }
  handed_ = std::move(track.run_up ? track.run_up : waiting_);
  retarget(track, *handed_);
  return handed_.get();
}

AVPacket* Soundtrack::next_of_rest(Duration video_end) {
  while (true) {
    AVPacket* packet = next_before(cut_.is_open_ended ? Duration::max() : video_end);
    if (packet != nullptr || !waiting_) {
      return packet;
    }
    // That track is complete, but another may lag behind it in the file.
    tracks_.erase(waiting_->stream_index);
    waiting_.reset();
  }
}

/// In the file's order. Null at the end.
ffmpeg::PacketPtr Soundtrack::next_audio() {
  constexpr int video_packets_ahead = 8;
  constexpr std::size_t most_held = 4096;  // the video may have ended
  const auto is_ripe = [&] {
    return !held_.empty() && (video_ == nullptr || held_.size() >= most_held ||
                              video_packets_ >= held_.front().second + video_packets_ahead);
  };
  while (!is_ripe() && !stop_.stop_requested()) {
    ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
    const int status = av_read_frame(container_.get(), packet.get());
    if (status == AVERROR(EAGAIN)) {
      continue;
    }
    if (status < 0) {
      break;  // as for the video, a file ends where it stops making sense
    }
    if (tracks_.contains(packet->stream_index)) {
      held_.emplace_back(std::move(packet), video_packets_);
    } else if (video_ != nullptr && packet->stream_index == video_->index &&
               packet->pts != AV_NOPTS_VALUE && packet->dts != AV_NOPTS_VALUE) {
      const AVRational tick = video_->time_base;
      splices_.note_video(from_ticks(packet->pts, tick), from_ticks(packet->dts, tick),
                          from_ticks(packet->duration, tick));
      ++video_packets_;
    }
  }
  if (held_.empty()) {
    return nullptr;
  }
  ffmpeg::PacketPtr oldest = std::move(held_.front().first);
  held_.pop_front();
  return oldest;
}

/// Up to the next packet that belongs in the output. False at the end.
bool Soundtrack::read() {
  while (ffmpeg::PacketPtr packet = tracks_.empty() ? nullptr : next_audio()) {
    const auto found = tracks_.find(packet->stream_index);
    if (found == tracks_.end() || !mend_times(found->second, *packet)) {
      continue;
    }
    Track& track = found->second;
    packet->flags &= ~AV_PKT_FLAG_DISCARD;
    // Without an edit list, a packet before 0 makes the muxer delay everything. That is worth it
    // only for the audio's own start.
    const bool may_start_early =
        timing_ == Timing::edit_list || (timing_ == Timing::timestamps && cut_.is_whole());
    if (packet->dts >= 0 || (may_start_early && packet->dts + packet->duration > 0)) {
      waiting_ = std::move(packet);
      return true;
    }
    if (may_start_early) {
      track.run_up = std::move(packet);
    }
  }
  return false;
}

/// Where timestamps are missing, the audio just goes on. False if a splice has left no room for the
/// packet.
bool Soundtrack::mend_times(Track& track, AVPacket& packet) const {
  const AVRational tick = track.source->time_base;
  const std::int64_t stamp = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  std::int64_t time = track.next_dts.value_or(track.offset);
  if (stamp != AV_NOPTS_VALUE) {
    splices_.follow(track.place, from_ticks(stamp, tick), from_ticks(packet.duration, tick));
    time = stamp + track.offset + to_ticks(track.place.shift, tick);
  }
  if (video_ != nullptr && time + (packet.duration / 2) < track.next_dts) {
    return false;
  }
  packet.pts = packet.dts = time;
  track.next_dts = time + packet.duration;
  return true;
}

void Soundtrack::retarget(Track& track, AVPacket& packet) {
  av_packet_rescale_ts(&packet, track.source->time_base, track.target->time_base);
  if (track.last_written && packet.dts <= *track.last_written) {
    packet.pts = packet.dts = *track.last_written + 1;  // or the muxer would refuse it
  }
  track.last_written = packet.dts;
  packet.stream_index = track.target->index;
  packet.pos = -1;
}

}  // namespace blitlens
