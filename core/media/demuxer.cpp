#include "core/media/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

extern "C" {
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

PacketMark plain_mark(std::int64_t ordinal) {
  return {.ordinal = ordinal, .pts = ordinal, .dts = ordinal, .duration = 1, .is_key = true};
}

}  // namespace

Demuxer::Demuxer(const Input& input)
    : input_(input),
      plain_(PlainFrames::of(input)),
      file_(first_file(), *input.witness),
      container_(ffmpeg::open_container(first_file(), input.raw)),
      stream_(&ffmpeg::select_stream(*container_, input.stream)),
      packet_(ffmpeg::allocated(av_packet_alloc())) {
  file_ = WitnessedFile(first_file(), *input.witness);  // FFmpeg went by the name meanwhile
  const std::string_view format = container_->iformat->name;
  if (plain_ && !input.raw && !format.ends_with("_pipe") && format != "image2" && format != "gif") {
    throw Error("only still images make a sequence, and this is {}", format);
  }
  if (!plain_ && ffmpeg::is_still(*container_)) {
    plain_.emplace(std::vector{input.path});
  }
  if (plain_) {
    stream_->r_frame_rate =
        stream_->avg_frame_rate = {input.rate.numerator, input.rate.denominator};
    stream_->time_base = av_inv_q(stream_->r_frame_rate);
    stream_->nb_frames = plain_->count();
  }
}

MediaInfo Demuxer::info() const {
  const AVRational guessed = av_guess_frame_rate(container_.get(), stream_, nullptr);
  const bool is_plausible = guessed.num > 0 && guessed.den > 0 && av_q2d(guessed) <= 10000;
  const Ratio rate = is_plausible ? Ratio{guessed.num, guessed.den} : Ratio{25, 1};
  const double seconds =
      static_cast<double>(std::max<std::int64_t>(container_->duration, 0)) / AV_TIME_BASE;
  return {.input = input_,
          .container = container_->iformat->name,
          .codec = avcodec_get_name(stream_->codecpar->codec_id),
          .frame_rate = rate,
          .estimated_frames =
              stream_->nb_frames > 0 ? stream_->nb_frames : std::llround(seconds * rate.value()),
          .stream = stream_->index,
          .streams = ffmpeg::video_streams(*container_),
          .warning = plain_ ? plain_->warning() : ""};
}

bool Demuxer::has_timestamps() const {
  // The raw video demuxers do not all say so with the flag, but they share an options class.
  const AVInputFormat& format = *container_->iformat;
  const bool is_raw =
      format.priv_class != nullptr &&
      std::string_view(format.priv_class->class_name).ends_with("raw video demuxer");
  return plain_ || ((format.flags & AVFMT_NOTIMESTAMPS) == 0 && !is_raw);
}

std::vector<PacketMark> Demuxer::known_packets() const {
  std::vector<PacketMark> marks;
  while (plain_ && std::ssize(marks) < plain_->count()) {
    marks.push_back(plain_mark(std::ssize(marks)));
  }
  return marks;
}

std::optional<PacketMark> Demuxer::next() {
  if (plain_) {
    if (next_ordinal_ >= plain_->count()) {
      return std::nullopt;
    }
    av_packet_unref(packet_.get());
    plain_->read(next_ordinal_, *packet_, *input_.witness);
    return plain_mark(next_ordinal_++);
  }
  if (!std::exchange(packet_is_unread_, false) && !read_packet()) {
    return std::nullopt;
  }
  look_for_damage();
  std::size_t bytes = 0;
  if (const std::uint8_t* sent =
          av_packet_get_side_data(packet_.get(), AV_PKT_DATA_PALETTE, &bytes)) {
    palette_ = std::make_shared<std::vector<std::uint8_t>>(sent, sent + bytes);
  }
  return PacketMark{.ordinal = next_ordinal_++,
                    .position = packet_->pos,
                    .pts = packet_->pts,
                    .dts = packet_->dts,
                    .duration = packet_->duration,
                    .size = packet_->size,
                    .is_key = (packet_->flags & AV_PKT_FLAG_KEY) != 0,
                    .palette = palette_};
}

bool Demuxer::seek(const PacketMark& mark) {
  next_ordinal_ = mark.ordinal;
  if (plain_) {
    return true;
  }
  // Containers differ in what they can seek by and where they then land, so each way is tried and
  // only believed once the very packet has turned up.
  const auto lands_by = [&](std::int64_t target, int flags) {
    return target != AV_NOPTS_VALUE &&
           av_seek_frame(container_.get(), stream_->index, target, flags) >= 0 && read_up_to(mark);
  };
  const bool is_a_byte_stream =
      !has_timestamps() || (container_->iformat->flags & AVFMT_TS_DISCONT) != 0;
  packet_is_unread_ =
      (is_a_byte_stream && mark.position >= 0 && lands_by(mark.position, AVSEEK_FLAG_BYTE)) ||
      lands_by(mark.pts, AVSEEK_FLAG_BACKWARD) || lands_by(mark.dts, AVSEEK_FLAG_BACKWARD);
  has_lost_track_ = ends_early_ = false;
  suspect_packet_ = damaged_packet_ = std::nullopt;
  if (packet_is_unread_ && mark.palette) {
    std::ranges::copy(*mark.palette,
                      ffmpeg::allocated(av_packet_new_side_data(packet_.get(), AV_PKT_DATA_PALETTE,
                                                                mark.palette->size())));
  }
  return packet_is_unread_;
}

const std::filesystem::path& Demuxer::first_file() const {
  return plain_ ? plain_->file_of(0) : input_.path;
}

bool Demuxer::read_packet() {
  // Matroska's demuxer skips what it cannot read, and tells only the log. Others log trifles too.
  const bool logs_losses = std::string_view(container_->iformat->name).starts_with("matroska");
  while (true) {
    av_packet_unref(packet_.get());
    ffmpeg::take_demuxer_error();
    const int status = av_read_frame(container_.get(), packet_.get());
    has_lost_track_ |= logs_losses && ffmpeg::take_demuxer_error();
    if (status < 0 && status != AVERROR(EAGAIN)) {
      file_.check();
      ends_early_ |= has_lost_track_ || suspect_packet_ || is_cut_off() || has_given_up(status);
      return false;
    }
    // An empty packet would tell the decoder that the stream has ended.
    if (status >= 0 && packet_->stream_index == stream_->index && packet_->size > 0) {
      file_.check();
      latest_position_ = packet_->pos >= 0 ? packet_->pos : latest_position_;
      latest_bytes_ = packet_->size;
      return true;
    }
  }
}

/// A transport stream's counters jump wherever two were joined, and FFmpeg calls the packet before
/// that corrupt. So one is cleared if a keyframe soon follows, with no frame missing on the way.
void Demuxer::look_for_damage() {
  constexpr int most_packets_to_a_joint = 3;
  const bool can_be_joined = (container_->iformat->flags & AVFMT_TS_DISCONT) != 0;
  const std::int64_t previous_dts = std::exchange(latest_dts_, packet_->dts);
  if (suspect_packet_ && previous_dts != AV_NOPTS_VALUE && packet_->dts > previous_dts) {
    const double step = static_cast<double>(packet_->dts) - static_cast<double>(previous_dts);
    has_lost_track_ |= step > 1.5 * static_cast<double>(packet_->duration) &&
                       step * av_q2d(stream_->time_base) < 1;
  }
  if (can_be_joined && (packet_->flags & AV_PKT_FLAG_KEY) != 0) {
    suspect_packet_.reset();
  }
  if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0 && !suspect_packet_) {
    suspect_packet_ = next_ordinal_;
  }
  std::optional<std::int64_t> found;
  if (suspect_packet_ &&
      next_ordinal_ > *suspect_packet_ + (can_be_joined ? most_packets_to_a_joint : 0)) {
    found = std::exchange(suspect_packet_, std::nullopt);
  }
  if (std::exchange(has_lost_track_, false)) {
    found = found.value_or(next_ordinal_);
  }
  damaged_packet_ = damaged_packet_ ? damaged_packet_ : found;
}

/// By the container's own structure.
bool Demuxer::is_cut_off() const {
  const std::string_view format = container_->iformat->name;
  const std::int64_t bytes = avio_size(container_->pb);
  if (format.starts_with("mov")) {
    const AVIndexEntry* last =
        avformat_index_get_entry(stream_, avformat_index_get_entries_count(stream_) - 1);
    return last != nullptr && last->pos + last->size > bytes;
  }
  if (format == "mpegts") {
    std::int64_t unit = 0;
    av_opt_get_int(container_->priv_data, "ts_packetsize", 0, &unit);
    return (unit == 188 || unit == 192) && (bytes - latest_position_) % unit != 0;
  }
  constexpr std::int64_t stray_bytes = 2;  // such as a line's end
  return format == "yuv4mpegpipe" && latest_position_ + latest_bytes_ + stray_bytes < bytes;
}

/// Many demuxers end a sound file with an error, so that counts only well before the end.
bool Demuxer::has_given_up(int status) const {
  constexpr std::int64_t longest_trailer = 1 << 16;
  return status != AVERROR_EOF && container_->pb != nullptr &&
         avio_tell(container_->pb) + longest_trailer < avio_size(container_->pb);
}

bool Demuxer::read_up_to(const PacketMark& mark) {
  while (read_packet()) {
    const bool same_time = !has_timestamps() || packet_->pts == mark.pts;
    if (packet_->pos == mark.position && packet_->size == mark.size && same_time) {
      return mark.position >= 0 || (has_timestamps() && mark.pts != AV_NOPTS_VALUE);
    }
    if (mark.position >= 0 && packet_->pos > mark.position) {
      return false;
    }
  }
  return false;
}

}  // namespace blitlens
