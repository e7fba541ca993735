#include "core/media/decode/display_times.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace blitlens {

void DisplayTimes::add(const PacketMark& packet) {
  constexpr std::size_t most_in_a_decoder = 256;
  if (!packet.time) {
    return;
  }
  if (packet.time < latest_) {
    last_reordered_ = packet.ordinal;
  }
  latest_ = packet.time;
  if (!packet.is_hidden) {
    waiting_[packet.ordinal] = *packet.time;
  }
  if (waiting_.size() > most_in_a_decoder) {
    waiting_.erase(waiting_.begin());
    has_missed_a_frame_ = true;
  }
}

std::optional<Duration> DisplayTimes::take(const PacketMark& packet, bool may_be_reordered) {
  constexpr std::int64_t recently = 64;
  const auto own = waiting_.extract(packet.ordinal);
  if (!own) {
    has_missed_a_frame_ = has_missed_a_frame_ || packet.time;
    return packet.time;
  }
  Duration time = own.mapped();
  const bool is_in_decoding_order =
      may_be_reordered && (!last_reordered_ || *last_reordered_ < packet.ordinal - recently);
  for (auto& [ordinal, other] : std::views::reverse(waiting_)) {
    if (other < time) {
      has_missed_a_frame_ = true;
      if (is_in_decoding_order) {
        std::swap(other, time);
      }
    }
  }
  std::erase_if(waiting_, [&](const auto& other) { return other.second < time; });
  return time;
}

void DisplayTimes::finish() {
  has_missed_a_frame_ = has_missed_a_frame_ || !waiting_.empty();
  waiting_.clear();
}

}  // namespace blitlens
