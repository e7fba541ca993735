#include "core/media/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <system_error>

namespace blitlens {
namespace {

PacketMark plain_mark(std::int64_t ordinal) {
  return {.ordinal = ordinal, .pts = ordinal, .dts = ordinal, .duration = 1, .is_key = true};
}

}  // namespace

Demuxer::Demuxer(const Input& input)
    : input_(input),
      plain_(PlainFrames::of(input)),
      container_(ffmpeg::open_container(plain_ ? plain_->file_of(0) : input.path, input.raw)),
      stream_(&ffmpeg::select_stream(*container_, input.stream)),
      packet_(ffmpeg::allocated(av_packet_alloc())) {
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
    plain_->read(next_ordinal_, *packet_);
    return plain_mark(next_ordinal_++);
  }
  if (!std::exchange(packet_is_unread_, false) && !read_packet()) {
    return std::nullopt;
  }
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
  if (packet_is_unread_ && mark.palette) {
    std::ranges::copy(*mark.palette,
                      ffmpeg::allocated(av_packet_new_side_data(packet_.get(), AV_PKT_DATA_PALETTE,
                                                                mark.palette->size())));
  }
  return packet_is_unread_;
}

bool Demuxer::read_packet() {
  while (true) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(container_.get(), packet_.get());
    if (status < 0 && status != AVERROR(EAGAIN)) {
      return false;
    }
    // An empty packet would tell the decoder that the stream has ended.
    if (status >= 0 && packet_->stream_index == stream_->index && packet_->size > 0) {
      return true;
    }
  }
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
