#include "core/media/demux/packet_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/media/io/input_kind.hpp"

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

/// The stream of a later part that continues the first part's video. Null if the part has no video.
AVStream* continuing_video(const Container& part, int rank) {
  const std::vector<StreamInfo> videos = part.video_streams();
  if (videos.empty()) {
    return nullptr;
  }
  return &part.select_video(rank < std::ssize(videos) ? std::optional(videos[rank].index)
                                                      : std::nullopt);
}

CheckedFile checked_file_of(const std::filesystem::path& file, const Input& input) {
  require_random_access(input);
  return {file, *input.fingerprints};
}

}  // namespace

PacketPlace place_of(const SourcePacket& packet) {
  const AVPacket& own = *packet.packet;
  return {packet.part->start(), own.pos, own.pts, own.dts, own.size, packet.shift};
}

void append_track(std::vector<AudioStreamInfo>& tracks, AudioStreamInfo later) {
  while (std::ranges::count(tracks, later.index, &AudioStreamInfo::index) > 0) {
    ++later.index;
  }
  tracks.push_back(std::move(later));
}

PacketReader::PacketReader(const std::filesystem::path& file, const Input& input, Scope scope)
    : scope_(scope),
      file_(checked_file_of(file, input)),
      first_(std::make_shared<Container>(file, file_.bytes(), input.raw)),
      first_video_(&first_->select_video(input.stream)),
      timeline_([this] { return read(); }) {
  if (file_.bytes()->is_local()) {
    // Check again, because FFmpeg has since opened the file by name.
    file_ = CheckedFile(file, *input.fingerprints);
  }
  enter(first_);
}

std::optional<SourcePacket> PacketReader::next(const std::function<bool()>& give_up) {
  while (std::optional<SourcePacket> packet = timeline_.next()) {
    if (scope_ == Scope::sound ||
        (packet->track.type == AVMEDIA_TYPE_VIDEO) == (scope_ == Scope::video)) {
      return packet;
    }
    if (give_up && give_up()) {
      break;
    }
  }
  return std::nullopt;
}

bool PacketReader::seek(const PacketPlace& place) {
  if (place.part != part_->start() && !enter_part_at(place.part)) {
    return false;
  }
  // Containers differ in what they can seek by and where they then land. Each method is therefore
  // tried in turn, and succeeds only if the exact packet is then found.
  const auto lands_by = [&](std::int64_t target, int flags) {
    has_ended_ = false;
    const bool is_in_part =
        video_ != nullptr && (part_->start() == place.part || enter_part_at(place.part));
    return is_in_part && target != AV_NOPTS_VALUE &&
           av_seek_frame(&part_->context(), video_->index, target, flags) >= 0 && read_up_to(place);
  };
  const bool is_a_byte_stream = !part_->has_timestamps() || ffmpeg::is_broadcast(part_->format());
  const bool has_landed =
      (is_a_byte_stream && place.position >= 0 && lands_by(place.position, AVSEEK_FLAG_BYTE)) ||
      lands_by(place.pts, AVSEEK_FLAG_BACKWARD) || lands_by(place.dts, AVSEEK_FLAG_BACKWARD);
  has_skipped_data_ = ends_early_ = false;
  file_.bytes()->check();
  return has_landed;
}

bool PacketReader::seek(const AVStream& stream, Duration time) {
  has_ended_ = ends_early_ = false;
  return av_seek_frame(&part_->context(), stream.index, to_ticks(time, stream.time_base),
                       AVSEEK_FLAG_BACKWARD) >= 0;
}

bool PacketReader::goes_with_video(const AVStream& stream) const {
  return first_->share_a_program(stream, *first_video_);
}

std::vector<AudioStreamInfo> PacketReader::audio_streams(const Container& part) const {
  return part.audio_streams(video_in(part));
}

std::vector<AudioStreamInfo> PacketReader::audio_streams() const {
  if (part_ == first_ && earlier_audio_.empty()) {
    return audio_streams(*first_);
  }
  std::vector<AudioStreamInfo> all = earlier_audio_;
  auto known = std::ranges::count(all, true, &AudioStreamInfo::goes_with_video);
  for (AudioStreamInfo stream : audio_streams(*part_)) {
    known -= stream.goes_with_video ? 1 : 0;
    if (stream.goes_with_video && known < 0) {
      append_track(all, std::move(stream));
    }
  }
  return all;
}

AVStream* PacketReader::video_in(const Container& part) const {
  return &part == first_.get() ? first_video_
                               : continuing_video(part, first_->rank_of(*first_video_));
}

void PacketReader::enter(std::shared_ptr<Container> part) {
  if (part_) {
    earlier_audio_ = audio_streams();
  }
  video_ = video_in(*part);
  part_ = std::move(part);
  for (AVStream* stream : part_->streams()) {
    // Keep the demuxer's own setting: it discards a stream that it has turned into chapters.
    stream->discard = is_needed(*stream) ? stream->discard : AVDISCARD_ALL;
  }
}

/// Switches to the part at byte offset `start`. Returns false if that part is unreadable.
bool PacketReader::enter_part_at(std::int64_t start) {
  std::shared_ptr<Container> part;
  try {
    part = start == 0 ? first_ : std::make_shared<Container>(*first_, start);
  } catch (const Error&) {
    file_.bytes()->check();
    return false;
  }
  enter(std::move(part));
  return true;
}

bool PacketReader::is_needed(const AVStream& stream) const {
  const bool timeline_needs_it = TimelineMap::applies_to(part_->format());
  const AVMediaType type = stream.codecpar->codec_type;
  if (type == AVMEDIA_TYPE_VIDEO) {
    return &stream == video_ && (scope_ == Scope::video || timeline_needs_it);
  }
  const bool needs_audio = scope_ == Scope::sound || timeline_needs_it;
  return (scope_ == Scope::others || (type == AVMEDIA_TYPE_AUDIO && needs_audio)) &&
         (video_ == nullptr || part_->share_a_program(stream, *video_));
}

std::optional<SourcePacket> PacketReader::read() {
  ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
  while (!has_ended_) {
    av_packet_unref(packet.get());
    ffmpeg::take_demuxer_error();
    const int status = av_read_frame(&part_->context(), packet.get());
    // Matroska's demuxer skips what it cannot read, and reports that only in the log. Other
    // demuxers log harmless errors too, so theirs are ignored.
    has_skipped_data_ |= ffmpeg::is_matroska(part_->format()) && ffmpeg::take_demuxer_error();
    if (status < 0 && status != AVERROR(EAGAIN)) {
      file_.check();
      const std::optional<std::int64_t> next = part_->next_start();
      has_ended_ = !next || !enter_part_at(*next);
      ends_early_ = has_ended_ && (next || has_skipped_data_ || is_cut_off(status));
      continue;
    }
    // An empty packet would tell a decoder that the stream has ended.
    if (status < 0 || packet->size <= 0 || !is_needed(*part_->streams()[packet->stream_index])) {
      continue;
    }
    const AVStream& stream = *part_->streams()[packet->stream_index];
    if (&stream == video_ || scope_ != Scope::video) {
      file_.check();
    }
    if (&stream != video_) {
      return SourcePacket{
          std::move(packet), part_, {stream.codecpar->codec_type, part_->rank_of(stream)}};
    }
    latest_position_ = packet->pos >= 0 ? packet->pos : latest_position_;
    latest_bytes_ = packet->size;
    return SourcePacket{
        std::move(packet), part_, {AVMEDIA_TYPE_VIDEO}, std::exchange(has_skipped_data_, false)};
  }
  return std::nullopt;
}

bool PacketReader::read_up_to(const PacketPlace& place) {
  const bool has_timestamps = part_->has_timestamps();
  while (std::optional<SourcePacket> found = read()) {
    if (found->track.type != AVMEDIA_TYPE_VIDEO) {
      continue;
    }
    const PacketPlace here = place_of(*found);
    if (here.part != place.part || (place.position >= 0 && here.position > place.position)) {
      return false;
    }
    if (here.position == place.position && here.size == place.size &&
        (!has_timestamps || here.pts == place.pts)) {
      found->shift = place.shift;
      found->follows_a_loss = false;
      timeline_.restart_at(std::move(*found));
      return place.position >= 0 || (has_timestamps && place.pts != AV_NOPTS_VALUE);
    }
  }
  return false;
}

/// Whether the container's structure shows that the file is truncated. `status` is what the demuxer
/// returned when it ended.
bool PacketReader::is_cut_off(int status) const {
  AVIOContext* file = part_->context().pb;
  if (file == nullptr || video_ == nullptr) {
    return false;
  }
  // Many demuxers end an undamaged file with an error, so only an error well before the end counts.
  constexpr std::int64_t longest_trailer = 1 << 16;
  const std::int64_t bytes = avio_size(file);
  if (status != AVERROR_EOF && avio_tell(file) + longest_trailer < bytes) {
    return true;
  }
  if (ffmpeg::is_mp4(part_->format())) {
    const AVIndexEntry* last =
        avformat_index_get_entry(video_, avformat_index_get_entries_count(video_) - 1);
    return last != nullptr && last->pos + last->size > bytes;
  }
  if (ffmpeg::is_transport_stream(part_->format())) {
    std::int64_t unit = 0;
    av_opt_get_int(part_->context().priv_data, "ts_packetsize", 0, &unit);
    return (unit == 188 || unit == 192) && (bytes - latest_position_) % unit != 0;
  }
  constexpr std::int64_t stray_bytes = 2;  // such as a trailing line break
  return std::string_view(part_->format().name) == "yuv4mpegpipe" &&
         latest_position_ + latest_bytes_ + stray_bytes < bytes;
}

}  // namespace blitlens
