#include "core/source/remote/events.hpp"

#include <algorithm>
#include <climits>
#include <ctime>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace blitlens::remote {
namespace {

std::int32_t bits_of(const Modifiers& modifiers) {
  return (modifiers.shift ? 1 : 0) | (modifiers.control ? 2 : 0) | (modifiers.alt ? 4 : 0);
}

Modifiers modifiers_of(const EventRecord& record) {
  return {(record.modifiers & 1) != 0, (record.modifiers & 2) != 0, (record.modifiers & 4) != 0};
}

KeyPress key_of(const EventRecord& record) {
  return {std::string(record.key.begin(), std::ranges::find(record.key, '\0')),
          modifiers_of(record), record.frame};
}

Click click_of(const EventRecord& record) {
  const int button = std::clamp(record.button, 0, static_cast<int>(MouseButton::middle));
  return {
      {record.x, record.y}, static_cast<MouseButton>(button), modifiers_of(record), record.frame};
}

void collect_from(const EventRing& ring, std::uint32_t& collected, auto& events,
                  const auto& event_of) {
  const std::uint32_t written = ring.written.load();
  for (collected = written - std::min(written - collected, most_unread_events);
       collected != written; ++collected) {
    events.push_back(event_of(ring.records.at(collected % ring.records.size())));
    if (events.size() > most_unread_events) {
      events.pop_front();
    }
  }
}

}  // namespace

// std::atomic's own wait has no timeout, and works only within one process.

void EventBlock::announce_change() {
  ++changes;
  syscall(SYS_futex, &changes, FUTEX_WAKE, INT_MAX);
}

void EventBlock::wait_for_change(std::uint32_t seen, Clock::time_point deadline) {
  const Duration left = std::max<Duration>(deadline - Clock::now(), Duration::zero());
  const timespec timeout{left / std::chrono::seconds(1), (left % std::chrono::seconds(1)).count()};
  syscall(SYS_futex, &changes, FUTEX_WAIT, seen, &timeout);
}

void EventWriter::post(const KeyPress& key) {
  EventRecord record{.modifiers = bits_of(key.modifiers), .frame = key.frame};
  std::size_t length = std::min(key.key.size(), record.key.size());
  while (length > 0 && length < key.key.size() && (key.key[length] & 0xC0) == 0x80) {
    --length;  // to the start of a UTF-8 character
  }
  key.key.copy(record.key.data(), length);
  append(block_->keys, record);
}

void EventWriter::post(const Click& click) {
  append(block_->clicks, {.x = click.pixel.x,
                          .y = click.pixel.y,
                          .button = static_cast<std::int32_t>(click.button),
                          .modifiers = bits_of(click.modifiers),
                          .frame = click.frame});
}

void EventWriter::append(EventRing& ring, const EventRecord& record) {
  const std::scoped_lock lock(mutex_);
  ring.records.at(ring.written % ring.records.size()) = record;
  ++ring.written;
  block_->announce_change();
}

void UnreadEvents::collect(const EventBlock& block) {
  collect_from(block.keys, keys_collected, keys, key_of);
  collect_from(block.clicks, clicks_collected, clicks, click_of);
}

}  // namespace blitlens::remote
