#include "core/media/encode/live_packets.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace blitlens {
namespace {

std::size_t memory_of(const SourcePacket& source) {
  constexpr std::size_t overhead = 256;
  return static_cast<std::size_t>(source.packet->size) + overhead;
}

}  // namespace

void LivePackets::add(const LivePacket& packet) {
  constexpr std::size_t most_bytes = std::size_t{128} << 20U;
  const SourcePacket& source = packet.source;
  const std::scoped_lock lock(mutex_);
  Duration& latest = latest_.try_emplace(source.track, Duration{}).first->second;
  latest = source.time().value_or(latest);
  if (packet.is_video() && !first_video_) {
    first_video_ = source.clone();
  }
  if (!packet.is_video() && keeps_packets_) {
    queue_.push_back({source.clone(), latest});
    bytes_ += memory_of(source);
  }
  while (bytes_ > most_bytes) {
    bytes_ -= memory_of(queue_.front().packet);
    queue_.pop_front();
    has_overflowed_ = true;
  }
  arrived_.notify_all();
}

std::optional<SourcePacket> LivePackets::first_video() const {
  const std::scoped_lock lock(mutex_);
  return first_video_ ? std::optional(first_video_->clone()) : std::nullopt;
}

void LivePackets::wait_for(const std::vector<TrackId>& tracks, Duration time) {
  using namespace std::chrono_literals;
  const auto has_reached = [this](const TrackId& track, Duration wanted) {
    return latest_.contains(track) && latest_.at(track) >= wanted;
  };
  std::unique_lock lock(mutex_);
  // A track that is this far behind the video has a gap.
  arrived_.wait_for(lock, 1200ms, [&] {
    return !keeps_packets_ || has_reached({AVMEDIA_TYPE_VIDEO}, time + 3s) ||
           std::ranges::all_of(tracks,
                               [&](const TrackId& track) { return has_reached(track, time); });
  });
}

std::vector<SourcePacket> LivePackets::waiting() const {
  const std::scoped_lock lock(mutex_);
  std::vector<SourcePacket> copies;
  copies.reserve(queue_.size());
  for (const Queued& queued : queue_) {
    copies.push_back(queued.packet.clone());
  }
  return copies;
}

std::vector<SourcePacket> LivePackets::take_before(Duration time) {
  // The tracks are interleaved only roughly, and a subtitle may come long before it is due. So the
  // search passes over later packets, but not over all of a long backlog.
  constexpr int most_passed_over = 256;
  const std::scoped_lock lock(mutex_);
  std::vector<SourcePacket> due;
  int passed_over = 0;
  for (auto next = queue_.begin(); next != queue_.end() && passed_over < most_passed_over;) {
    if (next->time < time) {
      bytes_ -= memory_of(next->packet);
      due.push_back(std::move(next->packet));
      next = queue_.erase(next);
    } else {
      ++passed_over;
      ++next;
    }
  }
  return due;
}

bool LivePackets::has_overflowed() const {
  const std::scoped_lock lock(mutex_);
  return has_overflowed_;
}

}  // namespace blitlens
