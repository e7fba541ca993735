#include "core/source/live/packet_queue.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

/// The most that is kept of a GOP for `rewind`.
constexpr std::size_t most_rewind_bytes = std::size_t{256} << 20;
/// A stream that refreshes its picture gradually may never have another keyframe.
constexpr int most_packets_before_key = 600;

Duration playing_time_of(const LivePacket& packet) {
  using namespace std::chrono_literals;
  if (!packet.is_video()) {
    return {};
  }
  return packet.mark.duration > 0s ? std::min<Duration>(packet.mark.duration, 1s) : 40ms;
}

}  // namespace

void PacketQueue::push(Packet packet) {
  constexpr std::size_t bookkeeping = 1024;
  Entry entry;
  if (packet) {
    if (packet->is_key()) {
      key_patience_ = 0;
    } else if (packet->is_video() && key_patience_ > 0) {
      --key_patience_;
      ++skipped_;
      return;
    }
    entry.bytes = static_cast<std::size_t>(packet->source.packet->size) + bookkeeping;
    entry.duration = playing_time_of(*packet);
  }
  entry.packet = std::move(packet);
  bytes_ += entry.bytes;
  waiting_bytes_ += entry.bytes;
  waiting_duration_ += entry.duration;
  entries_.push_back(std::move(entry));
}

PacketQueue::Packet PacketQueue::pop() {
  Entry& entry = entries_.at(next_);
  entry.was_popped = true;
  Packet packet = entry.packet;
  advance();
  if (bytes_ - waiting_bytes_ > most_rewind_bytes) {
    forget_before(entry.is_key() ? next_ - 1 : next_);
  }
  return packet;
}

Clock::time_point PacketQueue::oldest_arrival() const {
  return !is_empty() && entries_[next_].packet ? entries_[next_].packet->arrival : never;
}

void PacketQueue::release_up_to(Duration time) {
  // A keyframe that is still to be shown is among the last few packets that the decoder has taken.
  constexpr std::size_t searched = 256;
  for (std::size_t index = next_; index > 0 && next_ - index < searched; --index) {
    const Entry& entry = entries_[index - 1];
    if (entry.is_key() && entry.packet->mark.time <= time) {
      forget_before(index - 1);
      return;
    }
  }
}

void PacketQueue::rewind() {
  for (; next_ > 0; --next_) {
    waiting_bytes_ += entries_[next_ - 1].bytes;
    waiting_duration_ += entries_[next_ - 1].duration;
  }
  const auto key = std::ranges::find_if(entries_, &Entry::is_key);
  if (key == entries_.end()) {
    skip_to_coming_key();
  } else {
    skip_to(static_cast<std::size_t>(key - entries_.begin()));
  }
}

void PacketQueue::skip_to_latest_key(Duration time) {
  for (std::size_t index = entries_.size(); index > next_; --index) {
    if (entries_[index - 1].is_key() && entries_[index - 1].packet->mark.time <= time) {
      const auto first = entries_.begin() + static_cast<std::ptrdiff_t>(next_);
      const auto key = entries_.begin() + static_cast<std::ptrdiff_t>(index - 1);
      if (std::any_of(first, key, [](const Entry& entry) { return entry.duration > Duration{}; })) {
        skip_to(index - 1);
      }
      return;
    }
  }
}

void PacketQueue::skip_to_coming_key() {
  skip_to(entries_.size());
  key_patience_ = most_packets_before_key;
}

bool PacketQueue::take_skip() {
  return std::exchange(has_skipped_, false);
}

void PacketQueue::for_each(const std::function<void(const LivePacket&)>& visit) const {
  for (const Entry& entry : entries_) {
    if (entry.packet) {
      visit(*entry.packet);
    }
  }
}

void PacketQueue::advance() {
  waiting_bytes_ -= entries_[next_].bytes;
  waiting_duration_ -= entries_[next_].duration;
  ++next_;
}

void PacketQueue::forget_before(std::size_t index) {
  for (std::size_t left = index; left > 0; --left) {
    bytes_ -= entries_.front().bytes;
    entries_.pop_front();
  }
  next_ -= index;
}

void PacketQueue::skip_to(std::size_t index) {
  while (next_ < index) {
    if (const Entry& entry = entries_[next_]; entry.duration > Duration{}) {
      has_skipped_ = true;
      skipped_ += entry.was_popped ? 0 : 1;
    }
    advance();
  }
  forget_before(index);
}

}  // namespace blitlens
