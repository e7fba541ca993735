#include "core/audio/sound_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/audio/audio_device.hpp"
#include "core/media/decode/linear_decoder.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// How long before a seek's target reading starts, so that the decoder has settled by then.
constexpr Duration usual_margin = 500ms;
/// How far apart in a file the video and the sound of one moment are assumed to be at most.
constexpr Duration widest_interleave = 10s;

std::vector<AudioStreamInfo> of_the_video(std::vector<AudioStreamInfo> streams) {
  std::erase_if(streams, [](const AudioStreamInfo& stream) { return !stream.goes_with_video; });
  return streams;
}

}  // namespace

SoundReader::SoundReader(const MediaInfo& info, int stream, int rate, std::function<bool()> give_up)
    : input_(info.input), format_(playback_format(rate)), give_up_(std::move(give_up)) {
  input_.stream = info.stream;
  const std::vector<AudioStreamInfo> streams = of_the_video(info.audio_streams);
  rank_ = std::ranges::find(streams, stream, &AudioStreamInfo::index) - streams.begin();
  track_ = streams.at(rank_);
  reopen();
}

void SoundReader::seek(Duration time, const SharedIndex& index) {
  start_ = origin(index) + time;
  position_ = 0;
  block_.reset();
  decoder_ = std::make_unique<SoundDecoder>(format_, start_);
  for (const Duration margin : {usual_margin, widest_interleave}) {
    if (!seek_packets(time, margin, index)) {
      reopen();
      return;
    }
    // A file may store its sound well before the video of the same time.
    const bool has_packet = read_ahead(start_);
    if (has_packet ? waiting_.front().time() <= start_ : !has_ended_) {
      return;
    }
  }
}

void SoundReader::read(std::span<float> samples) {
  std::ranges::fill(samples, 0.0F);
  const std::int64_t first = position_;
  position_ += std::ssize(samples) / playback_channels;
  while (block_ || decode_more(start_ + from_ticks(position_, {1, format_.rate}))) {
    if (!block_) {
      continue;
    }
    copy_overlap(*block_, first, samples);
    has_decoded_ = true;
    if (block_->end() > position_) {
      return;
    }
    block_ = decoder_->receive();
  }
}

Duration SoundReader::origin(const SharedIndex& index) {
  if (index && index->is_complete) {
    origin_ = index->origin;
  } else if (!origin_) {
    const std::optional<Decoded> first = LinearDecoder(input_, {}).next();
    origin_ = first ? first->media_time : std::nullopt;
  }
  return origin_.value_or(Duration{});
}

void SoundReader::reopen() {
  if (!is_at_start_) {
    packets_ = std::make_unique<PacketReader>(input_.path, input_, PacketReader::Scope::sound);
    enter(packets_->container());
  }
  is_at_start_ = true;
  has_ended_ = false;
}

/// Moves to about `margin` before `time`. False if the file has to be read from its start instead.
bool SoundReader::seek_packets(Duration time, Duration margin, const SharedIndex& index) {
  waiting_.clear();
  successors_.clear();
  video_time_.reset();
  has_ended_ = false;
  if (time <= margin) {
    return false;
  }
  if (const Container& file = *packets_->container(); !TimelineMap::applies_to(file.format())) {
    is_at_start_ = false;
    return track_.index < std::ssize(file.streams()) &&
           packets_->seek(*file.streams()[track_.index], start_ - margin);
  }
  // Only the index knows how far the splices before a packet have shifted its time.
  const std::optional<SeekPoint> key =
      index ? index->seek_point_for(index->frame_at(time - margin)) : std::nullopt;
  if (!key || key->number == 0) {
    return false;
  }
  is_at_start_ = false;
  return packets_->seek(key->packet.place);
}

/// Gives the decoder more to do. False if the track has nothing more before this media time.
bool SoundReader::decode_more(Duration until) {
  const bool had_ended = has_ended_ && waiting_.empty();
  if (read_ahead(until)) {
    refusals_ += decoder_->send(waiting_.front()) ? 0 : 1;
    waiting_.pop_front();
  } else if (had_ended || !has_ended_) {
    return false;
  }
  const bool is_last = has_ended_ && waiting_.empty();
  if (is_last) {
    decoder_->drain();
  }
  block_ = decoder_->receive();
  if (!has_decoded_ && !block_ && refusals_ >= (is_last ? 1 : most_refusals)) {
    throw Error("none of its {} can be decoded", track_.codec);
  }
  return true;
}

/// Reads until one of the track's packets is waiting. False at the end of the file, or if the video
/// shows that the track has a gap at this media time.
bool SoundReader::read_ahead(Duration until) {
  while (waiting_.empty() && !has_ended_ && video_time_ < until + widest_interleave &&
         !give_up_()) {
    is_at_start_ = false;
    if (std::optional<SourcePacket> packet = packets_->next()) {
      take(std::move(*packet));
    } else {
      has_ended_ = true;
      waiting_.swap(successors_);
    }
  }
  return !waiting_.empty();
}

/// Finds the track in a part of the file. A part with fewer tracks plays its last.
void SoundReader::enter(const std::shared_ptr<Container>& part) {
  part_ = part;
  listed_ = of_the_video(packets_->audio_streams(*part));
  stream_ = listed_.empty() ? -1 : listed_.at(std::min(rank_, std::ssize(listed_) - 1)).index;
}

void SoundReader::take(SourcePacket packet) {
  if (packet.part != part_) {
    waiting_.swap(successors_);
    enter(packet.part);
  } else if (packet.track.type == AVMEDIA_TYPE_AUDIO && rank_ >= std::ssize(listed_) &&
             std::ranges::count(listed_, packet.stream().index, &AudioStreamInfo::index) == 0) {
    enter(packet.part);  // a broadcast has added a stream, which may be the track's
  }
  if (packet.track.type == AVMEDIA_TYPE_VIDEO) {
    video_time_ = packet.time();
  } else if (packet.stream().index == stream_) {
    successors_.clear();
    waiting_.push_back(std::move(packet));
  } else if (packet.time() && may_continue_track(packet.stream())) {
    // A new stream has replaced the track's once it has run for a second without that stream.
    successors_.push_back(std::move(packet));
    const std::optional<Duration> first = successors_.front().time();
    if (const std::optional<Duration> last = successors_.back().time();
        first && last && abs(*last - *first) > 1s) {
      waiting_.push_back(std::move(successors_.front()));
      successors_.pop_front();
    }
  }
}

/// Whether a broadcast may have moved the track to this stream, which it did not have at first.
bool SoundReader::may_continue_track(const AVStream& stream) const {
  if (!successors_.empty()) {
    return &successors_.front().stream() == &stream;
  }
  const auto listed = std::ranges::find(listed_, stream.index, &AudioStreamInfo::index);
  return ffmpeg::is_broadcast(part_->format()) &&
         (listed == listed_.end() || listed->sample_rate == 0) &&
         (track_.language.empty() ||
          ffmpeg::tag_of(stream.metadata, "language") == track_.language);
}

}  // namespace blitlens
