#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/image/frame.hpp"

namespace blitlens {

inline constexpr std::size_t default_cache_bytes = std::size_t{1} << 30;

/// A limit in bytes for all decoded frames that are kept. Empty means automatic: the cache gets
/// `default_cache_bytes`, and parallel decoding adds what the GPU's engines need and its memory
/// allows.
using CacheSize = std::optional<std::size_t>;

struct CacheReport {
  std::vector<FrameRange> runs;  ///< the cached frames, as ascending ranges
  std::size_t bytes = 0;         ///< includes the reserved bytes
  std::size_t limit = 0;
};

/// Decoded frames by number, within a limit in bytes. The frames farthest from the focus are
/// evicted first. Not thread-safe.
class FrameCache {
 public:
  /// The position at which frames are needed next.
  struct Focus {
    FrameNumber number = 0;
    bool is_backward = false;  ///< if true, frames after `number` are evicted much sooner
  };

  explicit FrameCache(std::size_t limit) : report_{.limit = limit} {}

  const CacheReport& report() const { return report_; }
  /// Null if the frame is not cached. Valid until the next non-const call.
  const Frame* find(FrameNumber number) const;
  /// The highest frame number at or below `number` that is not cached. May be -1.
  FrameNumber first_gap_from(FrameNumber number) const;

  /// Adds a frame and evicts down to the limit, which may evict the new frame itself.
  void insert(Frame frame, std::size_t bytes, Focus focus);
  void set_limit(std::size_t limit, Focus focus);
  /// Counts `bytes` of frames held elsewhere against the limit, replacing the previous reservation.
  void set_reserved(std::size_t bytes, Focus focus);

 private:
  struct CachedFrame {
    Frame frame;
    std::size_t bytes = 0;
  };

  void trim(Focus focus);

  std::map<FrameNumber, CachedFrame> frames_;
  std::size_t reserved_ = 0;
  CacheReport report_;
};

}  // namespace blitlens
