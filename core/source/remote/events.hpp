#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "blitlens/window_events.hpp"
#include "core/base/time.hpp"

// Keys and clicks pass from the viewer to the program through rings in shared memory. The viewer
// never waits for a program that does not read them, and polling takes no system call.
namespace blitlens::remote {

/// How many keys, and how many clicks, are kept for a program that has not read them.
inline constexpr std::uint32_t most_unread_events = 256;

/// A key or a click, in plain integers.
struct EventRecord {
  std::array<char, 32> key;  ///< padded with zeros
  std::int32_t x;
  std::int32_t y;
  std::int32_t button;
  std::int32_t modifiers;
  std::int32_t frame;
};

struct EventRing {
  std::atomic<std::uint32_t> written;  ///< counts the records, and wraps around
  /// Has room to spare, so that the record being written is never one that may be read.
  std::array<EventRecord, std::size_t{2} * most_unread_events> records;
};

/// Lies in shared memory, and begins as all zeros.
struct EventBlock {
  /// Wakes the threads that are in `wait_for_change`, in any process.
  void announce_change();
  /// Blocks while `changes` is `seen`, at most until the deadline. It may return early.
  void wait_for_change(std::uint32_t seen, Clock::time_point deadline);

  std::atomic<std::uint32_t> changes;
  std::atomic<std::uint32_t> are_keys_read;  ///< 1 once the program has asked for a key
  EventRing keys;
  EventRing clicks;
};

/// The viewer's side. It never waits for the program, which may have ended. Thread-safe.
class EventWriter {
 public:
  explicit EventWriter(std::shared_ptr<EventBlock> block) : block_(std::move(block)) {}

  void post(const KeyPress& key);
  void post(const Click& click);
  /// Whether the program has ever asked for a key.
  bool are_keys_read() const { return block_->are_keys_read != 0; }

 private:
  void append(EventRing& ring, const EventRecord& record);

  std::mutex mutex_;
  std::shared_ptr<EventBlock> block_;
};

/// The program's side: the events that it has not taken yet, oldest first.
struct UnreadEvents {
  /// Adds the events that the viewer has posted since the last call, and drops the oldest beyond
  /// `most_unread_events`.
  void collect(const EventBlock& block);

  std::deque<KeyPress> keys;
  std::deque<Click> clicks;
  bool are_keys_read = false;  ///< set by whoever takes keys, for the viewer to learn
  std::uint32_t keys_collected = 0;
  std::uint32_t clicks_collected = 0;
};

}  // namespace blitlens::remote
