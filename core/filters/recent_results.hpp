#pragma once

#include <algorithm>
#include <list>
#include <utility>

namespace blitlens {

/// Keeps the results of a slow function for the few arguments that were used last.
template <class Key, class Result>
class RecentResults {
 public:
  /// Calls `make()` unless the result for `key` is kept. The reference is valid until the next
  /// call.
  const Result& of(const Key& key, const auto& make) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.emplace_front(key, make());
      if (entries_.size() > capacity) {
        entries_.pop_back();
      }
    }
    return entries_.front().second;
  }

 private:
  using Entry = std::pair<Key, Result>;
  static constexpr std::size_t capacity = 4;

  std::list<Entry> entries_;  // the most recently used first
};

}  // namespace blitlens
