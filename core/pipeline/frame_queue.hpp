#pragma once

#include <deque>
#include <vector>

#include "core/media/frame_cache.hpp"
#include "core/pipeline/course.hpp"
#include "core/pipeline/relay.hpp"

namespace blitlens {

/// How several decoders are sharing the work.
struct RelayReport {
  int decoders = 1;          ///< 1 while they are not
  FrameNumber reach = 0;     ///< how far ahead they work; 0 while they are not
  std::int64_t decoded = 0;  ///< the frames that they have ever delivered
};

/// The next few frames of a course, and the cache behind them. It serves what it can from that, and
/// says what the decoders should do about the rest. Decoder 0 does it alone, until it keeps a
/// hurried course waiting: then a Relay takes over, in the cache's memory. It has no thread, lock
/// or file.
class FrameQueue {
 public:
  FrameQueue(FrameNumber first, const Course& course, std::size_t cache_bytes)
      : course_(course), sought_(first), cache_(cache_bytes) {}

  // For the player.

  /// The next frame taken will be this one, or the last if there are fewer.
  void seek(FrameNumber number);
  void steer(const Course& course);
  const Course& course() const { return course_; }
  /// Whether a seek to it would need no decoding.
  bool has(FrameNumber number) const;
  /// Null if the next frame has not come yet.
  const Frame* peek() const { return ready_.empty() ? nullptr : &ready_.front(); }
  std::optional<Frame> take();

  const CacheReport& cache() const { return cache_.report(); }
  void limit_cache(std::size_t bytes);
  RelayReport relay() const;

  // For the decoders.

  struct Job {
    FrameNumber target = 0;
    FrameNumber keep_from = 0;  ///< those from here on that come by on the way are wanted too
    bool is_relayed = false;
    bool is_held_long = false;  ///< as the next frame's `previous`, besides its own turn
  };
  /// Empty if there is nothing to do.
  std::optional<Job> job(int decoder = 0) const;

  /// Whether a frame of so many bytes is worth copying for the cache.
  bool would_keep(FrameNumber number, std::size_t bytes) const;
  /// For a job that is not relayed. `copy`, of `bytes`, is for the cache.
  void deliver(Frame decoded, std::optional<Frame> copy, std::size_t bytes);
  /// For one that is. It is passed over if the job has lapsed.
  void deliver_relayed(int decoder, Frame copy, std::size_t bytes);
  /// If its frame has not come, the course goes on from the last one taken.
  void abandon_seek();
  void set_count(std::optional<FrameNumber> count);

  struct RelayTerms {
    SharedIndex index;  ///< complete, and of the count that has been set
    int decoders = 1;
    /// For so many frames in a row the player must have been waiting. With 0 it need not be at all.
    int patience = 0;
  };
  void allow_relay(RelayTerms terms) { relay_terms_ = std::move(terms); }
  /// The frames that it has decoded ahead are dropped, since their numbers may be wrong.
  void forbid_relay();
  /// Whether decoders other than the first could be wanted as things stand.
  bool may_relay() const { return course_.is_hurried && relay_terms_.decoders > 1; }

 private:
  /// The frame to follow those that are ready.
  std::optional<FrameNumber> wanted() const;
  /// The frames that go into that one: itself, and the one before if the course looks back.
  FrameRange parts_of(FrameNumber number) const;
  /// The first of those to be decoded.
  FrameNumber missing_part_of(FrameNumber number) const;
  const Frame* find_part(FrameNumber number) const;
  bool has_room() const;
  FrameCache::Focus focus() const;
  void requeue();
  void top_up();
  bool gather(FrameNumber number);
  void offer_part(Frame frame);
  void keep(Frame copy, std::size_t bytes);

  bool is_out_of_patience() const;
  void start_relay(FrameNumber next);
  void plan(Relay& relay) const;
  std::optional<Frame> take_from_relay();
  void end_relay();

  Course course_;
  std::optional<FrameNumber> count_;
  std::optional<FrameNumber> sought_;  // until it has been taken
  FrameNumber taken_ = 0;
  std::deque<Frame> ready_;
  std::vector<Frame> parts_;  // of the frame wanted, as far as they have come

  FrameCache cache_;
  std::size_t frame_bytes_ = 0;  // of the latest
  std::optional<FrameNumber> last_decoded_;

  RelayTerms relay_terms_;
  std::optional<Relay> relay_;
  int frames_waited_for_ = 0;      // in a row
  std::size_t largest_frame_ = 0;  // what each of a relay's counts as
  std::int64_t relayed_ = 0;
};

}  // namespace blitlens
