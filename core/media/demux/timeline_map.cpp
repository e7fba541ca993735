#include "core/media/demux/timeline_map.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// A shorter forward gap is always kept as a real gap, as when a signal drops out.
constexpr Duration shortest_forward_splice = 10s;
/// A clock that goes back by less has merely been rounded or adjusted.
constexpr Duration clock_jitter = 100ms;
/// The streams of a file are assumed to be interleaved more closely than this.
constexpr Duration longest_interleave = 3s;
/// Codecs reorder at most 16 frames, so the earliest frame after any point is among this many
/// packets.
constexpr std::size_t reorder_window = 17;

/// Whether the packet is video or audio with a pts. Subtitles and data are too sparse to show
/// jumps.
bool is_clocked(const SourcePacket& packet) {
  const AVMediaType type = packet.track.type;
  return (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO) &&
         time_of(packet.packet->pts, packet.stream().time_base);
}

Duration pts_of(const SourcePacket& packet) {
  return time_of(packet.packet->pts, packet.stream().time_base).value_or(Duration{});
}

/// How many bytes the packet counts towards the read-ahead limit. Only video and audio count,
/// because every reader of a file gets those, so all readers look equally far ahead.
std::size_t weight_of(const SourcePacket& packet) {
  constexpr std::size_t overhead = 4096;
  return is_clocked(packet) ? packet.packet->size + overhead : 0;
}

}  // namespace

std::optional<Duration> SourcePacket::media_time(std::int64_t timestamp) const {
  const std::optional<Duration> own = time_of(timestamp, stream().time_base);
  return own && shift ? std::optional(*own + *shift) : std::nullopt;
}

std::optional<Duration> SourcePacket::time() const {
  return media_time(packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts);
}

SourcePacket SourcePacket::clone() const {
  return {ffmpeg::PacketPtr(ffmpeg::allocated(av_packet_clone(packet.get()))), part, track,
          follows_a_loss, shift};
}

Duration SourcePacket::duration() const {
  const Duration claimed = time_of(packet->duration, stream().time_base).value_or(Duration{});
  return claimed > Duration{} && claimed <= 24h ? claimed : Duration{};
}

bool TimelineMap::applies_to(const AVInputFormat& format) {
  return ffmpeg::is_broadcast(format) || ffmpeg::is_matroska(format) ||
         std::string_view(format.name) == "flv";
}

std::optional<SourcePacket> TimelineMap::next() {
  if (!has_queued(0)) {
    return std::nullopt;
  }
  if (applies_to(queue_.front().packet.part->format())) {
    if (is_clocked(queue_.front().packet)) {
      map_clocked(0);
    } else {
      map_sparse(queue_.front().packet);
    }
  }
  SourcePacket packet = std::move(queue_.front().packet);
  queue_.pop_front();
  queued_bytes_ -= weight_of(packet);
  return packet;
}

void TimelineMap::restart_at(SourcePacket first) {
  tracks_.clear();
  queue_.clear();
  shift_ = previous_shift_ = first.shift.value_or(shift_);
  part_ = first.part->start();
  queued_bytes_ = weight_of(first);
  queue_.push_back({std::move(first)});
}

void TimelineMap::Progress::advance(const SourcePacket& packet) {
  const Duration pts = pts_of(packet);
  if (pts > latest) {
    last_step = pts - latest;
    latest = pts;
  }
  end = std::max(end, pts + packet.duration());
  if (const auto own = time_of(packet.packet->dts, packet.stream().time_base)) {
    dts = own;
  }
  part = packet.part->start();
  if ((packet.packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
    packets_since_discontinuity = 0;
  } else if (packets_since_discontinuity < INT_MAX) {
    ++packets_since_discontinuity;
  }
}

TimelineMap::Jump TimelineMap::jump_to(const SourcePacket& packet, const Progress& progress) {
  const Duration pts = pts_of(packet);
  if (pts - progress.end > shortest_forward_splice) {
    return Jump::forward;
  }
  if (packet.part->start() != progress.part) {
    return pts < progress.end - 1ms ? Jump::backward : Jump::none;
  }
  // A B-frame's pts goes back too. Only broadcast formats store a dts that tells it from a jump.
  const std::optional<Duration> dts = time_of(packet.packet->dts, packet.stream().time_base);
  const bool dts_goes_back = ffmpeg::is_broadcast(packet.part->format()) && dts && progress.dts &&
                             *dts < *progress.dts - clock_jitter;
  const bool is_in_order = (packet.packet->flags & AV_PKT_FLAG_KEY) != 0 ||
                           packet.track.type == AVMEDIA_TYPE_AUDIO || dts_goes_back;
  return is_in_order && pts < progress.latest - clock_jitter ? Jump::backward : Jump::none;
}

/// Reads ahead until the queue has this index. False at the end of the file or the memory limit.
bool TimelineMap::has_queued(std::size_t queue_index) {
  constexpr std::size_t most_bytes = 128U << 20U;
  while (queue_.size() <= queue_index) {
    const bool may_read = queue_.empty() || (reads_ahead_ && queued_bytes_ < most_bytes);
    std::optional<SourcePacket> packet = may_read ? source_() : std::nullopt;
    if (!packet) {
      return false;
    }
    queued_bytes_ += weight_of(*packet);
    queue_.push_back({std::move(*packet)});
  }
  return true;
}

/// The pts of the next `count` packets in the same track, or of fewer at the end of the file.
std::vector<Duration> TimelineMap::next_times(std::size_t queue_index, std::size_t count) {
  const TrackId track = queue_[queue_index].packet.track;
  std::vector<Duration> times;
  for (++queue_index; times.size() < count && has_queued(queue_index); ++queue_index) {
    if (const SourcePacket& packet = queue_[queue_index].packet;
        packet.track == track && is_clocked(packet)) {
      times.push_back(pts_of(packet));
    }
  }
  return times;
}

void TimelineMap::map_clocked(std::size_t queue_index) {
  Queued& queued =
      queue_[queue_index];  // the reference stays valid while the deque grows at its end
  if (queued.is_mapped) {
    return;
  }
  queued.is_mapped = true;
  SourcePacket& packet = queued.packet;
  const Duration pts = pts_of(packet);

  if (const auto known = tracks_.find(packet.track); known == tracks_.end()) {
    queued.new_shift = shift_;
  } else if (const Progress& progress = known->second; !queued.new_shift) {
    const Jump jump = jump_to(packet, progress);
    const bool resumes = packet.track.type == AVMEDIA_TYPE_AUDIO
                             ? abs(pts - progress.end) > clock_jitter
                             : jump != Jump::none;
    if (progress.has_missed_a_splice && (resumes || packet.part->start() != progress.part)) {
      queued.new_shift = shift_;
    } else if (jump != Jump::none && is_corrupt_timestamp(queue_index, progress)) {
      packet.shift.reset();
      return;
    } else if (jump != Jump::none) {
      handle_jump(queue_index, jump);
    }
  }
  Progress& progress = tracks_[packet.track];
  if (queued.new_shift) {
    progress = {.shift = *queued.new_shift, .latest = pts, .end = pts};
  }
  progress.advance(packet);
  packet.shift = progress.shift;
  now_ = pts + progress.shift;
  part_ = progress.part;
}

/// Maps a packet that cannot show jumps itself, such as a subtitle. It gets the shift from
/// whichever side of the latest splice puts it nearer to the packets around it.
void TimelineMap::map_sparse(SourcePacket& packet) {
  if (const auto own = tracks_.find(packet.track); own != tracks_.end()) {
    packet.shift = own->second.shift;  // video or audio with only a dts, or no timestamp at all
    return;
  }
  if (packet.part->start() != part_) {
    std::size_t queue_index = 1;
    while (has_queued(queue_index) && !is_clocked(queue_[queue_index].packet)) {
      ++queue_index;
    }
    if (queue_index < queue_.size()) {
      map_clocked(queue_index);
    }
    packet.shift = shift_;
    return;
  }
  const auto distance = [&](Duration shift) { return abs(pts_of(packet) + shift - now_); };
  packet.shift = distance(previous_shift_) < distance(shift_) ? previous_shift_ : shift_;
}

/// Whether this timestamp alone is corrupt, as shown by the track then continuing where it was.
bool TimelineMap::is_corrupt_timestamp(std::size_t queue_index, const Progress& progress) {
  constexpr Duration near = 2s;
  const Duration pts = pts_of(queue_[queue_index].packet);
  const std::vector<Duration> times = next_times(queue_index, reorder_window);
  return times.size() > 1 && std::ranges::all_of(times, [&](Duration time) {
           return abs(time - progress.latest) < near && abs(time - pts) > near;
         });
}

void TimelineMap::handle_jump(std::size_t queue_index, Jump jump) {
  const SourcePacket& packet = queue_[queue_index].packet;
  const Progress& own = tracks_.at(packet.track);
  if (jump == Jump::forward) {
    const bool is_covered = std::ranges::any_of(tracks_, [&](const auto& track) {
      const Progress& other = track.second;
      return pts_of(packet) + own.shift - (other.end + other.shift) <= shortest_forward_splice;
    });
    const bool is_new_part = packet.part->start() != own.part;
    if (is_covered || !(is_new_part || ffmpeg::is_broadcast(packet.part->format()))) {
      return;
    }
  }

  const std::map<TrackId, TrackLookahead> others = look_ahead(queue_index);
  if (std::ranges::any_of(others,
                          [](const auto& other) { return other.second.continues_without_jump; })) {
    if (jump == Jump::backward) {  // only this track's clock has started again
      queue_[queue_index].new_shift = shift_to_continue(queue_index, own);
    }
    return;
  }
  const bool is_alone = std::ranges::none_of(
      others, [](const auto& other) { return other.second.jumps_at.has_value(); });
  if (jump == Jump::forward && is_alone && !looks_spliced_alone(queue_index, own)) {
    return;
  }

  Duration shift = shift_to_continue(queue_index, own);
  for (const auto& [track, other] : others) {
    if (other.jumps_at) {
      shift = std::max(shift, shift_to_continue(*other.jumps_at, other.progress));
    }
  }
  previous_shift_ = std::exchange(shift_, shift);
  queue_[queue_index].new_shift = shift;
  for (const auto& [track, other] : others) {
    if (other.jumps_at) {
      queue_[*other.jumps_at].new_shift = shift;
    } else {
      tracks_.at(track).has_missed_a_splice = true;
    }
  }
}

/// Follows every other track until it jumps too or has played on for a while. A track that does
/// neither has ended, or is paused.
std::map<TrackId, TimelineMap::TrackLookahead> TimelineMap::look_ahead(std::size_t queue_index) {
  const TrackId jumper = queue_[queue_index].packet.track;
  const Duration landing = pts_of(queue_[queue_index].packet);
  std::map<TrackId, TrackLookahead> others;
  for (const auto& [track, progress] : tracks_) {
    if (track != jumper && !progress.has_missed_a_splice) {
      others[track].progress = progress;
    }
  }
  const auto is_settled = [](const auto& other) {
    return other.second.jumps_at || other.second.continues_without_jump;
  };
  for (++queue_index; !std::ranges::all_of(others, is_settled) && has_queued(queue_index);
       ++queue_index) {
    const SourcePacket& packet = queue_[queue_index].packet;
    if (!is_clocked(packet)) {
      continue;
    }
    if (packet.track == jumper && pts_of(packet) - landing > 2 * longest_interleave) {
      break;
    }
    const auto found = others.find(packet.track);
    if (found == others.end() || is_settled(*found)) {
      continue;
    }
    TrackLookahead& other = found->second;
    if (packet.part->start() != other.progress.part ||
        jump_to(packet, other.progress) != Jump::none) {
      other.jumps_at = queue_index;
    } else {
      other.progress.advance(packet);
      other.continues_without_jump =
          other.progress.end - tracks_.at(packet.track).end > longest_interleave;
    }
  }
  return others;
}

/// Decides about a forward gap when there is no other stream to compare with. It is a splice if the
/// file shows a join there or the gap is very long, unless the neighbouring frames are also far
/// apart, as in a time-lapse.
bool TimelineMap::looks_spliced_alone(std::size_t queue_index, const Progress& progress) {
  constexpr int most_packets_from_a_break = 3;
  const SourcePacket& packet = queue_[queue_index].packet;
  const Duration pts = pts_of(packet);
  const Duration gap = pts - progress.latest;
  const std::vector<Duration> next = next_times(queue_index, 1);
  const Duration next_step = next.empty() ? Duration{} : abs(next.front() - pts);
  const bool is_time_lapse = std::max(progress.last_step, next_step) > gap / 20;
  const bool shows_a_join = packet.part->start() != progress.part ||
                            progress.packets_since_discontinuity < most_packets_from_a_break;
  return !is_time_lapse && (shows_a_join || gap > 10min);
}

/// The shift that makes the track, from this packet on, follow directly after its earlier packets.
Duration TimelineMap::shift_to_continue(std::size_t queue_index, const Progress& progress) {
  const Duration pts = pts_of(queue_[queue_index].packet);
  Duration first = pts;
  if (queue_[queue_index].packet.track.type == AVMEDIA_TYPE_VIDEO) {
    // An open GOP's leading frames come before the keyframe.
    for (const Duration time : next_times(queue_index, reorder_window)) {
      first = pts - time < 1s ? std::min(first, time) : first;
    }
  }
  const Duration end =
      progress.end > progress.latest ? progress.end : progress.latest + progress.last_step;
  return end + progress.shift - first;
}

}  // namespace blitlens
