#include "core/media/encode/source_tracks.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

using namespace std::chrono_literals;

bool is_cover_art(const AVStream& stream) {
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

/// FFmpeg's name for the codec, or else the container's FourCC.
std::string codec_name(const AVCodecParameters& coded) {
  if (coded.codec_id != AV_CODEC_ID_NONE && coded.codec_id != AV_CODEC_ID_BIN_DATA) {
    return avcodec_get_name(coded.codec_id);
  }
  std::array<char, AV_FOURCC_MAX_STRING_SIZE> letters{};
  const std::string tag = av_fourcc_make_string(letters.data(), coded.codec_tag);
  return tag.find('[') == std::string::npos ? tag : "unknown format";
}

}  // namespace

SourceTracks::SourceTracks(std::shared_ptr<const Container> part, const AVStream& video, Ratio rate,
                           const FileType& type)
    : type_(&type), part_(std::move(part)), video_(&video), metadata_(*part_, video, rate) {}

void SourceTracks::plan(const ExportRange& range, bool keeps_sound) {
  range_ = range;
  tracks_ = scan(range);
  const auto is_wanted = [keeps_sound](const AVCodecParameters& coded) {
    return keeps_sound || coded.codec_type != AVMEDIA_TYPE_AUDIO;
  };
  for (const ScannedTrack& track : tracks_) {
    if (is_wanted(*track.coded) && !is_part_of_metadata(track) &&
        range_.output_time(track.end) >= Duration{} &&
        range_.output_time(track.start.value_or(range_.start)) < range_.end()) {
      plan_track(track);
    }
  }
  for (const AVStream* stream : part_->streams()) {
    if (is_wanted(*stream->codecpar)) {
      plan_stream_without_track(*stream);
    }
  }
  for (const Planned& planned : planned_) {
    const ScannedTrack& track = *planned.track;
    if (track.coded->codec_type != AVMEDIA_TYPE_AUDIO || !track.start || !range_.is_whole()) {
      continue;
    }
    const Duration early = range_.start - audible_start(*track.start);
    if (type_->timing != Timing::grid) {
      range_.lead = std::max(range_.lead, early);
    } else if (early > 100ms) {
      add_notice(*track.stream,
                 fmt::format("loses its first {:.1f} s, since .{} holds no sound before "
                             "the first frame; .mkv does",
                             in_seconds(early), type_->extension));
    }
  }
}

int SourceTracks::sound_tracks() const {
  return static_cast<int>(std::ranges::count(planned_, AVMEDIA_TYPE_AUDIO, [](const Planned& each) {
    return each.track->coded->codec_type;
  }));
}

void SourceTracks::plan_track(const ScannedTrack& track) {
  const std::string why = why_not_copied(track);
  if (why.empty()) {
    planned_.push_back({&track, copy_track(track, *type_), true});
    return;
  }
  const bool is_sound = track.coded->codec_type == AVMEDIA_TYPE_AUDIO;
  if (std::optional<Conversion> conversion =
          is_sound ? encode_sound(track, *type_) : convert_subtitles(track, *type_)) {
    planned_.push_back({&track, std::move(conversion->writer)});
    add_notice(*track.stream,
               fmt::format("is {} {}, since {}", is_sound ? "re-encoded as" : "converted to",
                           conversion->codec, why));
  } else {
    add_notice(*track.stream, "is left out, since " + why);
  }
}

/// The reason why the track cannot be copied as it is. Empty if it can.
std::string SourceTracks::why_not_copied(const ScannedTrack& track) const {
  const AVCodecParameters& coded = *track.coded;
  const bool is_sound = coded.codec_type == AVMEDIA_TYPE_AUDIO;
  if (is_sound && (coded.sample_rate <= 0 || coded.ch_layout.nb_channels <= 0)) {
    return fmt::format("none of its {} can be decoded", codec_name(coded));
  }
  if (track.changes_format && type_->holds_audio()) {
    return "its format changes mid-stream";
  }
  if (is_sound && track.packets == 0 && type_->holds_audio()) {
    return "its format is not known when the recording begins";
  }
  if (!can_hold(*type_, coded)) {
    return cannot_hold(coded);
  }
  const bool is_late = range_.output_time(track.start.value_or(range_.start)) > 20ms;
  if (is_sound && type_->timing == Timing::grid && (is_late || track.has_gaps)) {
    return fmt::format(".{} holds no gaps in sound", type_->extension);
  }
  return {};
}

std::string SourceTracks::cannot_hold(const AVCodecParameters& coded) const {
  std::string why = fmt::format(".{} cannot hold its {}", type_->extension, codec_name(coded));
  for (const std::string_view other : {"mkv", "mp4", "ts"}) {
    if (can_hold(file_type_named(other), coded)) {
      return fmt::format("{}; .{} can", why, other);
    }
  }
  return why;
}

/// Whether this is one of QuickTime's timecode or chapter tracks, which the muxer recreates from
/// the metadata.
bool SourceTracks::is_part_of_metadata(const ScannedTrack& track) {
  const unsigned tag = track.coded->codec_tag;
  const bool is_shown = (track.stream->disposition & AV_DISPOSITION_DEFAULT) != 0;
  return tag == MKTAG('t', 'm', 'c', 'd') ||
         (tag == MKTAG('t', 'e', 'x', 't') && !is_shown &&
          std::cmp_equal(track.packets, track.part->context().nb_chapters));
}

void SourceTracks::plan_stream_without_track(const AVStream& stream) {
  const AVCodecParameters& coded = *stream.codecpar;
  const bool is_matroska =
      std::string_view(type_->muxer != nullptr ? type_->muxer : "") == "matroska";
  // The other programs of an HLS stream are the same video at other bit rates.
  const bool is_other_variant =
      std::string_view(part_->format().name) == "hls" && !part_->share_a_program(stream, *video_);
  if (&stream == video_ || stream.index == part_->alpha_stream_of(*video_) || is_other_variant) {
    return;
  }
  if (is_cover_art(stream)) {
    const bool is_usual = coded.codec_id == AV_CODEC_ID_MJPEG || coded.codec_id == AV_CODEC_ID_PNG;
    if (stream.attached_pic.size == 0) {
      add_notice(stream, "is left out, since it has not arrived");
    } else if (is_usual &&
               (is_matroska || type_->extension == "mp4" || type_->extension == "m4v")) {
      attachments_.push_back(&stream);
    } else {
      add_notice(stream,
                 fmt::format("is left out, since .{} has no place for it", type_->extension));
    }
  } else if (coded.codec_type == AVMEDIA_TYPE_ATTACHMENT) {
    if (is_matroska) {
      attachments_.push_back(&stream);
    } else {
      add_notice(stream, fmt::format("is left out, since .{} has no place for it; .mkv has",
                                     type_->extension));
    }
  } else if (coded.codec_type == AVMEDIA_TYPE_VIDEO && coded.width > 0) {
    add_notice(stream, "is left out, since an export has one video stream");
  } else if (!goes_with_video(stream)) {
    add_notice(stream, "is left out, since it belongs to another program");
  }
}

void SourceTracks::add_notice(const AVStream& stream, const std::string& what) {
  const char* kind = av_get_media_type_string(stream.codecpar->codec_type);
  kind = is_cover_art(stream) ? "cover art" : kind;
  const std::scoped_lock lock(notices_mutex_);
  notices_.push_back(
      fmt::format("{} stream {} {}", kind != nullptr ? kind : "data", stream.index, what));
}

std::vector<std::string> SourceTracks::take_notices() {
  const std::scoped_lock lock(notices_mutex_);
  return std::exchange(notices_, {});
}

void SourceTracks::add_to(AVFormatContext& output, AVStream& video) {
  for (const Planned& planned : planned_) {
    AVStream& stream = planned.writer->add_to(output, range_);
    stream.disposition = planned.track->stream->disposition;
    copy_stream_tags(*planned.track->stream, stream);
  }
  for (const AVStream* attachment : attachments_) {
    add_attachment(output, *attachment);
  }
  metadata_.add_to(output, video, range_);
}

void SourceTracks::add_attachment(AVFormatContext& output, const AVStream& source) {
  AVStream& stream = add_stream(output, *source.codecpar, {1, 1000});
  copy_stream_tags(source, stream);
  if (!is_cover_art(source)) {
    return;
  }
  if (type_->timing == Timing::edit_list) {
    stream.disposition = AV_DISPOSITION_ATTACHED_PIC;
    covers_[stream.index] = &source.attached_pic;
    return;
  }
  // In Matroska a cover is an attached file like any other.
  AVCodecParameters& coded = *stream.codecpar;
  const std::span image(source.attached_pic.data, source.attached_pic.size);
  const bool is_png = coded.codec_id == AV_CODEC_ID_PNG;
  coded.codec_type = AVMEDIA_TYPE_ATTACHMENT;
  av_free(coded.extradata);
  coded.extradata =
      static_cast<std::uint8_t*>(av_mallocz(image.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  std::ranges::copy(image, ffmpeg::allocated(coded.extradata));
  coded.extradata_size = source.attached_pic.size;
  av_dict_set(&stream.metadata, "filename", is_png ? "cover.png" : "cover.jpg",
              AV_DICT_DONT_OVERWRITE);
  av_dict_set(&stream.metadata, "mimetype", is_png ? "image/png" : "image/jpeg",
              AV_DICT_DONT_OVERWRITE);
}

void SourceTracks::after_header(AVFormatContext& output) {
  SourceMetadata::after_header(output);
  for (const auto& [index, image] : covers_) {
    const ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_clone(image)));
    packet->stream_index = index;
    packet->pts = packet->dts = 0;
    ffmpeg::check(av_interleaved_write_frame(&output, packet.get()), "cannot be written");
  }
}

void SourceTracks::lengthen_range(Duration more) {
  if (range_.length) {
    *range_.length += more;
  }
}

void SourceTracks::finish_writer(const Planned& planned) {
  planned.writer->finish();
  if (const int failures = planned.writer->failures(); failures > 0) {
    add_notice(*planned.track->stream,
               fmt::format("lacks {} of its packets, which cannot be decoded", failures));
  }
}

void SourceTracks::check_finished(const std::filesystem::path& file) {
  std::vector<std::string> losses = metadata_.losses_in(file, *type_);
  const std::scoped_lock lock(notices_mutex_);
  std::ranges::move(losses, std::back_inserter(notices_));
}

}  // namespace blitlens
