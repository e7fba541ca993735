#pragma once

#include <map>
#include <vector>

#include "core/image/frame.hpp"

namespace blitlens {

inline constexpr std::size_t default_cache_bytes = std::size_t{1} << 30;

struct CacheReport {
  std::vector<FrameRange> runs;  ///< of the frames in it, in order
  std::size_t bytes = 0;         ///< with what is set aside
  std::size_t limit = 0;
};

/// Frames by number, within a limit in bytes. Those farthest from the focus make way.
class FrameCache {
 public:
  /// Where frames are needed next.
  struct Focus {
    FrameNumber number = 0;
    bool is_backward = false;  ///< later frames then matter much less than earlier ones
  };

  explicit FrameCache(std::size_t limit) : report_{.limit = limit} {}

  const CacheReport& report() const { return report_; }
  /// Null if it is not there.
  const Frame* find(FrameNumber number) const;
  /// The highest number, from this one down, that is not there. May be -1.
  FrameNumber first_gap_from(FrameNumber number) const;

  /// It may itself be the one to make way.
  void insert(Frame frame, std::size_t bytes, Focus focus);
  void set_limit(std::size_t limit, Focus focus);
  /// Counts frames that are held elsewhere against the limit: so many bytes in all.
  void set_aside(std::size_t bytes, Focus focus);

 private:
  struct Kept {
    Frame frame;
    std::size_t bytes = 0;
  };

  void trim(Focus focus);

  std::map<FrameNumber, Kept> frames_;
  std::size_t set_aside_ = 0;
  CacheReport report_;
};

}  // namespace blitlens
