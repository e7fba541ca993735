#include "core/media/demux/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/media/syntax/codec_traits.hpp"
#include "core/media/syntax/netpbm.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace blitlens {
namespace {

/// Describes a StillFile's pictures as a stream of uncompressed frames.
std::shared_ptr<const VideoTrack> track_of_stills(Size size, Ratio rate) {
  VideoTrack track{
      .stand_in = {ffmpeg::allocated(avformat_alloc_context()), avformat_free_context}};
  track.stream = ffmpeg::allocated(avformat_new_stream(track.stand_in.get(), nullptr));
  track.stream->time_base = {rate.denominator, rate.numerator};
  AVCodecParameters& coded = *track.stream->codecpar;
  coded.codec_type = AVMEDIA_TYPE_VIDEO;
  coded.codec_id = AV_CODEC_ID_RAWVIDEO;
  coded.width = size.width;
  coded.height = size.height;
  return std::make_shared<VideoTrack>(std::move(track));
}

/// When a Matroska track ends, from the DURATION tag that muxers give each track, or from the
/// file's length if there is no other track.
std::optional<Duration> matroska_end(const Container& part, const AVStream& stream) {
  const AVFormatContext& file = part.context();
  std::int64_t tagged = file.duration;
  const std::string tag = ffmpeg::tag_of(stream.metadata, "DURATION");
  const bool is_known = av_parse_time(&tagged, tag.c_str(), 1) >= 0 || file.nb_streams == 1;
  return is_known && file.duration_estimation_method == AVFMT_DURATION_FROM_STREAM
             ? time_of(std::min(tagged, file.duration), {1, AV_TIME_BASE})
             : std::nullopt;
}

/// Whether a Netpbm file has a second picture, which the format allows whatever the file's name.
bool has_second_netpbm_picture(const Input& input, AVCodecID codec) {
  if (!is_netpbm(codec) && codec != AV_CODEC_ID_PBM) {
    return false;
  }
  PacketReader reader(input.path, input, PacketReader::Scope::video);
  const std::optional<SourcePacket> second = reader.next() ? reader.next() : std::nullopt;
  return second && second->packet->size > 0 && *second->packet->data == 'P';
}

}  // namespace

Demuxer::Demuxer(const Input& input)
    : input_(input),
      plain_(PlainFrames::of(input)),
      packet_(ffmpeg::allocated(av_packet_alloc())),
      headers_(std::make_shared<StreamHeaders>()) {
  if (plain_ && plain_->stills() != nullptr) {
    track_ = track_of_stills(plain_->stills()->summary().size, input.rate);
    return;
  }
  reader_ = std::make_unique<PacketReader>(plain_ ? plain_->file_of(0) : input.path, input,
                                           PacketReader::Scope::video);
  track_ = track_in(reader_->container(), reader_->video());
  const std::string_view format = reader_->container()->format().name;
  if (plain_ && !input.raw && !format.ends_with("_pipe") && format != "image2" && format != "gif") {
    throw Error("only still images make a sequence, and this is {}", format);
  }
  if (!plain_ && reader_->container()->is_still() &&
      !has_second_netpbm_picture(input, reader_->video().codecpar->codec_id)) {
    plain_.emplace(std::vector{input.path});
  }
}

MediaInfo Demuxer::info() const {
  if (plain_ && plain_->stills() != nullptr) {
    const StillFile::Summary& first = plain_->stills()->summary();
    return {.input = input_,
            .container = first.container,
            .codec = first.codec,
            .frame_rate = frame_rate(),
            .estimated_frames = plain_->count(),
            .streams = {{.codec = first.codec, .size = first.size}},
            .warning = warning()};
  }
  const Container& container = *reader_->container();
  const AVStream& stream = reader_->video();
  const double seconds =
      static_cast<double>(std::max<std::int64_t>(container.context().duration, 0)) / AV_TIME_BASE;
  const std::int64_t listed = plain_ ? plain_->count() : stream.nb_frames;
  return {.input = input_,
          .container = container.format().name,
          .codec = avcodec_get_name(stream.codecpar->codec_id),
          .frame_rate = frame_rate(),
          .estimated_frames = listed > 0 ? listed : std::llround(seconds * frame_rate().value()),
          .stream = stream.index,
          .streams = container.video_streams(),
          .warning = warning(),
          .audio_streams = reader_->audio_streams()};
}

std::string Demuxer::warning() const {
  std::string text = plain_ ? plain_->warning(*input_.fingerprints) : "";
  const std::filesystem::path& first = plain_ ? plain_->file_of(0) : input_.path;
  if (std::error_code gone; is_netpbm(parameters().codec_id) && is_regular_file(first, gone)) {
    const auto header = NetpbmHeader::of(FileBytes(first).bytes_at(0, 1 << 16));
    if (const std::string own = header ? header->warning() : ""; !own.empty()) {
      text.append(text.empty() ? "" : "; ").append(own);
    }
  }
  return text;
}

Ratio Demuxer::frame_rate() const {
  if (plain_) {
    return input_.rate;
  }
  return frame_rate_of(reader_->container()->context(), reader_->video());
}

std::optional<Duration> Demuxer::end_time() const {
  if (plain_) {
    return std::nullopt;
  }
  const AVStream& stream = *track_->stream;
  const Container& part = *track_->part;
  std::optional<Duration> end;
  if (ffmpeg::is_matroska(part.format())) {
    end = matroska_end(part, stream);
  } else if (ffmpeg::is_mp4(part.format()) && stream.codecpar->video_delay > 0) {
    const std::optional<Duration> start = time_of(stream.start_time, stream.time_base);
    const std::optional<Duration> length = time_of(stream.duration, stream.time_base);
    end = start && length ? std::optional(*start + *length) : std::nullopt;
    // FFmpeg's length can include the wait before the track starts.
    if (end && track_->end_of_edits) {
      end = std::min(*end, *track_->end_of_edits);
    }
  }
  return end && shift_ && !ends_early_ ? std::optional(*end + *shift_) : std::nullopt;
}

std::optional<PacketMark> Demuxer::next() {
  if (plain_) {
    return next_plain_frame(*plain_);
  }
  std::optional<SourcePacket> read = reader_->next();
  if (!read) {
    ends_early_ = reader_->ends_early() || suspect_packet_;
    return std::nullopt;
  }
  enter(*read);
  look_for_damage(*read);
  PacketMark mark = sought_ ? std::move(*sought_) : mark_of(*read, next_ordinal_, headers_);
  if (!sought_ && mark.is_key) {
    mark.previous_key = latest_key_;
  }
  sought_.reset();
  headers_ = mark.headers;
  shift_ = mark.place.shift;
  if (mark.is_key && !is_intra_only(parameters())) {
    PacketMark key = mark;
    key.previous_key.reset();
    latest_key_ = std::make_shared<PacketMark>(std::move(key));
  }
  packet_ = std::move(read->packet);
  mark.image = inspect_image(*packet_, parameters().codec_id);
  ++next_ordinal_;
  return mark;
}

bool Demuxer::seek(const PacketMark& mark) {
  next_ordinal_ = mark.ordinal;
  if (plain_) {
    return true;
  }
  sought_ = mark;
  ends_early_ = false;
  suspect_packet_ = damaged_packet_ = std::nullopt;
  return reader_->seek(mark.place);
}

std::optional<PacketMark> Demuxer::next_plain_frame(const PlainFrames& frames) {
  if (next_ordinal_ >= frames.count()) {
    return std::nullopt;
  }
  const AVRational period{input_.rate.denominator, input_.rate.numerator};
  const Duration time = from_ticks(next_ordinal_, period);
  PacketMark mark{.ordinal = next_ordinal_,
                  .time = time,
                  .duration = from_ticks(next_ordinal_ + 1, period) - time,
                  .is_key = true};
  if (frames.stills() == nullptr) {
    av_packet_unref(packet_.get());
    frames.read(next_ordinal_, *packet_, *input_.fingerprints);
    mark.image = inspect_image(*packet_, parameters().codec_id);
  }
  ++next_ordinal_;
  return mark;
}

void Demuxer::enter(const SourcePacket& packet) {
  if (packet.part != track_->part) {
    track_ = track_in(packet.part, packet.stream());
    headers_ = std::make_shared<StreamHeaders>();
    latest_key_.reset();
    suspect_packet_.reset();
  }
}

/// Updates `damaged_packet_`. A transport stream's continuity counters jump wherever two recordings
/// were joined, and FFmpeg marks the packet before the jump as corrupt. Such a packet therefore
/// does not count as damage if a keyframe soon follows, with no frame missing in between.
void Demuxer::look_for_damage(const SourcePacket& packet) {
  constexpr int most_packets_to_a_join = 3;
  const AVPacket& own = *packet.packet;
  const bool can_be_joined = ffmpeg::is_broadcast(packet.part->format());
  bool follows_a_loss = packet.follows_a_loss;
  if (suspect_packet_ && latest_dts_ != AV_NOPTS_VALUE && own.dts > latest_dts_) {
    const double step = static_cast<double>(own.dts) - static_cast<double>(latest_dts_);
    follows_a_loss |= step > 1.5 * static_cast<double>(own.duration) &&
                      step * av_q2d(packet.stream().time_base) < 1;
  }
  latest_dts_ = own.dts;
  if (can_be_joined && (own.flags & AV_PKT_FLAG_KEY) != 0) {
    suspect_packet_.reset();
  }
  if ((own.flags & AV_PKT_FLAG_CORRUPT) != 0 && !suspect_packet_) {
    suspect_packet_ = next_ordinal_;
  }
  std::optional<std::int64_t> found;
  if (suspect_packet_ &&
      next_ordinal_ > *suspect_packet_ + (can_be_joined ? most_packets_to_a_join : 0)) {
    found = std::exchange(suspect_packet_, std::nullopt);
  }
  if (follows_a_loss) {
    found = found.value_or(next_ordinal_);
  }
  damaged_packet_ = damaged_packet_ ? damaged_packet_ : found;
}

}  // namespace blitlens
