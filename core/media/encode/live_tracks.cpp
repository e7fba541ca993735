#include "core/media/encode/live_tracks.hpp"

#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include "core/base/frame_or_time.hpp"
#include "core/media/io/url.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

constexpr Duration beyond_any_recording = Duration::max() / 2;

/// A track of which no packet has come yet. Sound of an unknown format gets the usual one.
ScannedTrack track_to_come(const TrackId& id, const std::shared_ptr<Container>& part,
                           const AVStream& stream) {
  ScannedTrack track{
      .ids = {id}, .part = part, .stream = &stream, .coded = ffmpeg::copy_of(*stream.codecpar)};
  AVCodecParameters& coded = *track.coded;
  if (id.type == AVMEDIA_TYPE_AUDIO &&
      (coded.sample_rate <= 0 || coded.ch_layout.nb_channels <= 0)) {
    coded.sample_rate = 48000;
    av_channel_layout_uninit(&coded.ch_layout);
    av_channel_layout_default(&coded.ch_layout, 2);
  }
  return track;
}

/// A server may repeat the URL in a tag.
void remove_secrets(AVDictionary*& tags) {
  AVDictionary* cleaned = nullptr;
  const AVDictionaryEntry* tag = nullptr;
  while ((tag = av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    av_dict_set(&cleaned, tag->key, text_without_secrets(tag->value).c_str(), 0);
  }
  av_dict_free(&tags);
  tags = cleaned;
}

}  // namespace

LiveTracks::LiveTracks(std::shared_ptr<LivePackets> packets, const SourcePacket& video,
                       MediaInfo info, std::filesystem::path recording, const FileType& type,
                       bool keeps_sound)
    : SourceTracks(video.part, video.stream(), info.frame_rate, type),
      packets_(std::move(packets)),
      first_part_(video.part),
      info_(std::move(info)),
      recording_(std::move(recording)),
      keeps_sound_(keeps_sound) {}

std::map<TrackId, const AVStream*> LiveTracks::expected_streams() const {
  std::map<TrackId, const AVStream*> expected;
  for (const AVStream* stream : first_part_->streams()) {
    const AVMediaType type = stream->codecpar->codec_type;
    const bool is_sparse = type == AVMEDIA_TYPE_SUBTITLE || type == AVMEDIA_TYPE_DATA;
    if ((is_sparse || (type == AVMEDIA_TYPE_AUDIO && keeps_sound_)) && goes_with_video(*stream)) {
      expected.emplace(TrackId{type, first_part_->rank_of(*stream)}, stream);
    }
  }
  return expected;
}

bool LiveTracks::goes_with_video(const AVStream& stream) const {
  const auto sound = std::ranges::find(info_.audio_streams, stream.index, &AudioStreamInfo::index);
  return sound == info_.audio_streams.end() || sound->goes_with_video;
}

Duration LiveTracks::audible_start(Duration start) const {
  // Live media time starts at the first keyframe, so real sound may come before 0 too.
  constexpr Duration longest_priming = 50ms;
  return start < -longest_priming ? start : std::max(start, Duration{});
}

void LiveTracks::wait_for_sound(Duration media_time) {
  std::vector<TrackId> sound;
  for (const auto& [id, stream] : expected_streams()) {
    if (id.type == AVMEDIA_TYPE_AUDIO) {
      sound.push_back(id);
    }
  }
  packets_->wait_for(sound, media_time);
}

std::vector<ScannedTrack> LiveTracks::scan(const ExportRange& range) {
  wait_for_sound(range.start);
  std::vector<SourcePacket> waiting = packets_->waiting();
  // How far the demuxer has read ahead is a matter of chance, and must not decide the plan.
  std::erase_if(waiting,
                [&](const SourcePacket& packet) { return packet.time() > range.start + 3s; });
  std::map<TrackId, Duration> first_in_range;
  auto next = waiting.begin();
  std::vector<ScannedTrack> tracks = scan_tracks([&]() -> std::optional<SourcePacket> {
    next = std::find_if(next, waiting.end(), [&](const SourcePacket& packet) {
      return !first_in_range.contains(packet.track);
    });
    if (next == waiting.end()) {
      return std::nullopt;
    }
    if (const Duration time = next->time().value_or(range.start); time >= range.start) {
      first_in_range.emplace(next->track, time - range.start);
    }
    return std::move(*next++);
  });

  std::map<TrackId, const AVStream*> silent = expected_streams();
  for (ScannedTrack& track : tracks) {
    const TrackId& first = *track.ids.begin();
    if (!first_in_range.contains(first)) {
      track.packets = 0;
    } else if (first.type == AVMEDIA_TYPE_AUDIO) {
      first_sound_ = std::max(first_sound_, first_in_range.at(first));
    }
    std::erase_if(silent, [&](const auto& stream) { return track.ids.contains(stream.first); });
  }
  for (const auto& [id, stream] : silent) {
    tracks.push_back(track_to_come(id, first_part_, *stream));
  }
  for (ScannedTrack& track : tracks) {
    track.end = beyond_any_recording;
    track.has_gaps = true;  // it may have
    for (const TrackId& id : track.ids) {
      destinations_.emplace(id, nullptr);
    }
  }
  std::ranges::sort(tracks, {}, [](const ScannedTrack& each) { return each.stream->index; });
  return tracks;
}

void LiveTracks::add_to(AVFormatContext& output, AVStream& video) {
  SourceTracks::add_to(output, video);
  remove_secrets(output.metadata);
  for (AVStream* stream : std::span(output.streams, output.nb_streams)) {
    remove_secrets(stream->metadata);
  }
  for (Planned& planned : planned_tracks()) {
    for (const TrackId& id : planned.track->ids) {
      destinations_[id] = &planned;
    }
  }
}

void LiveTracks::after_header(AVFormatContext& output) {
  SourceTracks::after_header(output);
  // MP4's muxer completes its header at the first save, from each track's first packet.
  if (file_type().timing == Timing::edit_list) {
    write_before(std::min(first_sound_ + 1us, range().length.value_or(Duration::max())));
  }
}

void LiveTracks::pause_at(Duration time, Duration length) {
  const std::scoped_lock lock(pauses_mutex_);
  pauses_.push_back({time, length});
}

std::optional<LiveTracks::Pause> LiveTracks::take_pause_by(Duration time) {
  const std::scoped_lock lock(pauses_mutex_);
  if (pauses_.empty() || pauses_.front().time > time) {
    return std::nullopt;
  }
  const Pause pause = pauses_.front();
  pauses_.pop_front();
  return pause;
}

void LiveTracks::write_before(Duration time) {
  while (const std::optional<Pause> pause = take_pause_by(time)) {
    write_packets_before(pause->time - pause->length);
    delay_ += pause->length;
    lengthen_range(pause->length);
  }
  write_packets_before(time);
}

void LiveTracks::write_packets_before(Duration time) {
  for (SourcePacket& packet : packets_->take_before(range().start + time - delay_)) {
    if (packet.shift) {
      *packet.shift += delay_;
    }
    Planned* planned = destination_of(packet);
    if (planned == nullptr) {
      continue;
    }
    if (planned->is_copied && packet.track.type == AVMEDIA_TYPE_AUDIO &&
        !has_first_format(packet, *planned->track)) {
      follow_new_format(*planned, packet);
    }
    if (packet.track.type == AVMEDIA_TYPE_AUDIO) {
      longest_sound_packet_ = std::max(longest_sound_packet_, packet.duration());
    }
    ends_[planned] = packet.time().value_or(ends_[planned]) + packet.duration();
    if (!planned->is_complete) {
      planned->writer->write(packet);
    }
    for (const LateTrack& late : late_tracks_) {
      if (planned == &late.planned) {
        late.file->note_packet(range().output_time(ends_[planned]));
      }
    }
  }
}

void LiveTracks::write_rest(Duration video_end) {
  if (range().length) {
    // The last sound may arrive after its video.
    wait_for_sound(range().start + video_end - delay_ - longest_sound_packet_ - 1ms);
  }
  write_before(range().length ? video_end : beyond_any_recording);
  for (const Planned& planned : planned_tracks()) {
    finish_writer(planned);
  }
  for (const LateTrack& late : late_tracks_) {
    finish_writer(late.planned);
    late.file->finish();
  }
}

/// The track that a packet goes into. Null if it is left out.
LiveTracks::Planned* LiveTracks::destination_of(const SourcePacket& packet) {
  if (const auto known = destinations_.find(packet.track); known != destinations_.end()) {
    return known->second;
  }
  Planned*& destination = destinations_[packet.track];
  const auto earlier = std::ranges::find_if(planned_tracks(), [&](const Planned& each) {
    return continues(packet, *each.track, ends_[&each]);
  });
  if (earlier != planned_tracks().end()) {
    // Two streams must never share a track.
    for (auto& [id, planned] : destinations_) {
      planned = planned == &*earlier ? nullptr : planned;
    }
    destination = &*earlier;
  } else if (keeps_sound_ || packet.track.type != AVMEDIA_TYPE_AUDIO) {
    destination = add_late_track(packet);
  }
  return destination;
}

/// Returns null if no type of file can hold the track.
LiveTracks::Planned* LiveTracks::add_late_track(const SourcePacket& first) {
  ScannedTrack track = track_to_come(first.track, first.part, first.stream());
  std::optional<SourcePacket> sample = first.clone();
  std::vector<ScannedTrack> scanned =
      scan_tracks([&] { return std::exchange(sample, std::nullopt); });
  if (scanned.at(0).coded->sample_rate > 0) {
    track.coded = std::move(scanned[0].coded);
  }

  // Encoding sound losslessly lets it change its format later on.
  const FileType* type = &file_type_named("mkv");
  std::unique_ptr<TrackWriter> writer;
  if (first.track.type == AVMEDIA_TYPE_AUDIO) {
    writer = encode_sound(track, *type).value_or(Conversion{}).writer;
  }
  if (!writer && !can_hold(*type, *track.coded)) {
    type = &file_type_named("ts");
  }
  if (!writer && !can_hold(*type, *track.coded)) {
    add_notice(first.stream(), "is left out, since no type of file can hold it");
    return nullptr;
  }
  writer = writer ? std::move(writer) : copy_track(track, *type);
  auto file = std::make_unique<SideFile>(recording_, track, *type, *writer, range());
  add_notice(first.stream(),
             fmt::format("is recorded in {}, since it appeared after the recording had begun",
                         file->path().string()));
  LateTrack& late = late_tracks_.emplace_back();
  late.scanned = std::move(track);
  late.planned.writer = std::move(writer);
  late.file = std::move(file);
  return &late.planned;
}

void LiveTracks::follow_new_format(Planned& planned, const SourcePacket& packet) {
  const ScannedTrack& track = *planned.track;
  // In a transport stream, each packet states its own format.
  if (file_type().extension == "ts" && track.first_format_bits != 0 &&
      packet.stream().codecpar->codec_id == track.coded->codec_id) {
    return;
  }
  planned.is_copied = false;
  const std::string time =
      time_text(std::max(range().output_time(packet.time().value_or(range().start)), Duration{}));
  if (std::unique_ptr<TrackWriter> encoder = encode_sound_as_before(track)) {
    encoder->take_over(*planned.writer);
    planned.writer = std::move(encoder);
    add_notice(*track.stream,
               fmt::format("is re-encoded from {} on, since its format changes", time));
  } else {
    planned.is_complete = true;
    add_notice(*track.stream,
               fmt::format("ends at {}, since its format changes and cannot be converted", time));
  }
}

}  // namespace blitlens
