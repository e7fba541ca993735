#include "core/media/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <system_error>

namespace blitlens {
namespace {

namespace fs = std::filesystem;

void require_file_with_content(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) {
    throw Error("no such file");
  }
  if (error) {
    throw Error("{}", error.message());
  }
  if (!fs::is_regular_file(status)) {
    throw Error("is {}, not a video file",
                fs::is_directory(status) ? "a folder" : "a device or pipe");
  }
  if (fs::file_size(path, error) == 0) {
    throw Error("the file is empty");
  }
}

[[noreturn]] void reject_content() {
  const std::string detail = ffmpeg::take_logged_error();
  throw Error("not a video file, or a damaged one{}", detail.empty() ? "" : " (" + detail + ")");
}

AVFormatContext* open_container(const fs::path& path) {
  require_file_with_content(path);
  // A name is a name: no colon in it picks a protocol, no % makes it a pattern, and no playlist
  // inside it reaches the network.
  const std::string url = "file:" + path.string();
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "pattern_type", "none", 0);
  ffmpeg::take_logged_error();
  AVFormatContext* container = nullptr;
  const int status = avformat_open_input(&container, url.c_str(), nullptr, &options);
  av_dict_free(&options);

  if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF || status == AVERROR(EINVAL)) {
    reject_content();
  }
  ffmpeg::check(status, "cannot be opened");
  return container;
}

/// FFmpeg takes any .txt, .nfo or .bin file for terminal art, and would draw it.
bool is_text(AVCodecID codec) {
  return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
         codec == AV_CODEC_ID_IDF;
}

AVStream* choose_stream(AVFormatContext& container) {
  const int best = av_find_best_stream(&container, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (best < 0) {
    throw Error("has no video stream");
  }
  const std::span streams(container.streams, container.nb_streams);
  if (is_text(streams[best]->codecpar->codec_id)) {
    throw Error("not a video file");
  }
  for (AVStream* stream : streams) {
    stream->discard = stream->index == best ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
  return streams[best];
}

}  // namespace

Demuxer::Demuxer(const fs::path& path)
    : path_(path), container_(open_container(path)), packet_(ffmpeg::allocated(av_packet_alloc())) {
  if (avformat_find_stream_info(container_.get(), nullptr) < 0) {
    reject_content();
  }
  stream_ = choose_stream(*container_);
}

MediaInfo Demuxer::info() const {
  const AVRational guessed = av_guess_frame_rate(container_.get(), stream_, nullptr);
  const bool is_plausible = guessed.num > 0 && guessed.den > 0 && av_q2d(guessed) <= 10000;
  const Ratio rate = is_plausible ? Ratio{guessed.num, guessed.den} : Ratio{25, 1};
  const double seconds =
      static_cast<double>(std::max<std::int64_t>(container_->duration, 0)) / AV_TIME_BASE;
  return {.path = path_,
          .container = container_->iformat->name,
          .codec = avcodec_get_name(stream_->codecpar->codec_id),
          .frame_rate = rate,
          .estimated_frames =
              stream_->nb_frames > 0 ? stream_->nb_frames : std::llround(seconds * rate.value())};
}

bool Demuxer::has_timestamps() const {
  // The raw video demuxers do not all say so with the flag, but they share an options class.
  const AVInputFormat& format = *container_->iformat;
  const bool is_raw =
      format.priv_class != nullptr &&
      std::string_view(format.priv_class->class_name).ends_with("raw video demuxer");
  return (format.flags & AVFMT_NOTIMESTAMPS) == 0 && !is_raw;
}

std::optional<PacketMark> Demuxer::next() {
  if (!std::exchange(packet_is_unread_, false) && !read_packet()) {
    return std::nullopt;
  }
  return PacketMark{.ordinal = next_ordinal_++,
                    .position = packet_->pos,
                    .pts = packet_->pts,
                    .dts = packet_->dts,
                    .duration = packet_->duration,
                    .size = packet_->size,
                    .is_key = (packet_->flags & AV_PKT_FLAG_KEY) != 0};
}

bool Demuxer::seek(const PacketMark& mark) {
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
  next_ordinal_ = mark.ordinal;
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
