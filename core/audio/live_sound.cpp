#include "core/audio/live_sound.hpp"

#include <algorithm>
#include <array>

namespace blitlens {
namespace {

using namespace std::chrono_literals;

std::size_t memory_of(const LivePacket& packet) {
  constexpr std::size_t overhead = 1024;
  return static_cast<std::size_t>(packet.source.packet->size) + overhead;
}

}  // namespace

void LiveSound::add(const LivePacket& packet) {
  constexpr Duration longest = 1min;
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const SourcePacket& source = packet.source;
  if (source.track.type != AVMEDIA_TYPE_AUDIO) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  const auto [found, is_new] = tracks_.try_emplace(source.track.rank);
  Track& track = found->second;
  if (is_new) {
    track.info = audio_info_of(source.stream());
  }
  if (const std::optional<Duration> time = source.time()) {
    track.time = *time;
    note_delay(track, packet.arrival);
  }
  packets_.push_back({packet.clone(), track.time});
  bytes_ += memory_of(packet);
  while (!packets_.empty() &&
         (bytes_ > most_bytes || track.time - packets_.front().time > longest)) {
    bytes_ -= memory_of(packets_.front().packet);
    packets_.pop_front();
    ++first_;
  }
  added_.notify_all();
}

void LiveSound::note_delay(Track& track, Clock::time_point arrival) {
  constexpr Duration period = 500ms;
  constexpr Duration remembered = 10s;
  track.latest_start = arrival - track.time;
  if (track.delays.empty() || arrival - track.delays.back().since >= period) {
    track.delays.push_back({arrival, track.latest_start});
  }
  track.delays.back().start = std::max(track.delays.back().start, track.latest_start);
  while (arrival - track.delays.front().since > remembered) {
    track.delays.pop_front();
  }
}

std::optional<Clock::time_point> LiveSound::arrival_of_start(int track) const {
  constexpr Duration most_jitter = 1s;
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(track);
  if (found == tracks_.end() || found->second.delays.empty()) {
    return std::nullopt;
  }
  // The worst delay is left out. A backlog, as at the start or after a stall, comes only once.
  const Track& known = found->second;
  if (known.delays.size() == 1) {
    return known.latest_start;
  }
  std::array<Delay, 2> worst;
  std::ranges::partial_sort_copy(known.delays, worst, std::greater(), &Delay::start, &Delay::start);
  return std::min(worst[1].start, known.latest_start + most_jitter);
}

void LiveSound::add_later_tracks(std::vector<AudioStreamInfo>& known) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [rank, track] : tracks_) {
    while (rank >= std::ssize(known)) {  // a lower rank that has sent nothing cannot be chosen
      append_track(known, rank == std::ssize(known)
                              ? track.info
                              : AudioStreamInfo{.codec = "unknown", .goes_with_video = false});
    }
  }
}

std::size_t LiveSound::track_count() const {
  const std::scoped_lock lock(mutex_);
  return tracks_.empty() ? 0 : static_cast<std::size_t>(tracks_.rbegin()->first) + 1;
}

LiveSound::Position LiveSound::position_at(int track, Duration time) const {
  const std::scoped_lock lock(mutex_);
  const auto is_earlier = [&](const Kept& kept) {
    return kept.packet.source.track.rank == track && kept.time < time;
  };
  Position count = std::ssize(packets_);
  while (count > 0 && !is_earlier(packets_[count - 1])) {
    --count;
  }
  return first_ + count;
}

std::optional<SourcePacket> LiveSound::next(int track, Position& position, Duration timeout) const {
  std::unique_lock lock(mutex_);
  const auto has_next = [&] {
    for (position = std::max(position, first_); position < first_ + std::ssize(packets_);
         ++position) {
      if (packets_[position - first_].packet.source.track.rank == track) {
        return true;
      }
    }
    return false;
  };
  if (!added_.wait_for(lock, timeout, has_next)) {
    return std::nullopt;
  }
  ++position;
  return packets_[position - 1 - first_].packet.clone().source;
}

}  // namespace blitlens
