#pragma once

#include "core/media/frame_copier.hpp"
#include "core/media/frame_reader.hpp"
#include "core/pipeline/frame_queue.hpp"
#include "core/pipeline/jump_toll.hpp"

namespace blitlens {

/// One of a Feed's decoders: the slow half of a job, which is done without its lock.
class FeedDecoder : Immovable {
 public:
  /// `options` are those of decoder 0. The others do only relayed jobs, and never fall back.
  FeedDecoder(int number, const Input& input, const DecoderOptions& options, FrameCopier& copier);

  int number() const { return number_; }
  const FrameReader& reader() const { return reader_; }
  /// The one that the latest `read` began with, if it did.
  const std::optional<Jump>& jump() const { return jump_; }
  /// What the latest `read` took, if it just decoded the next frame outside a relay.
  std::optional<Duration> lone_time() const { return lone_time_; }

  /// The next frame that is worth having on the way to the target. Empty as FrameReader's is.
  std::optional<Frame> read(const FrameQueue::Job& job, const SharedIndex& index,
                            const std::function<bool()>& give_up);
  /// Notes in both how long that took.
  Frame copy(Frame& frame);

  /// How many decoders like this one the machine has engines and memory for.
  int most_that_help(std::size_t frame_bytes) const;

  bool fall_back(const std::string& why) { return reader_.fall_back(why); }

 private:
  int number_;
  DecoderOptions options_;
  FrameReader reader_;
  FrameCopier* copier_;
  FrameNumber next_ = 0;  // the frame that it would read without a jump
  Jump leg_;              // so far
  std::optional<Jump> jump_;
  std::optional<Duration> lone_time_;
};

}  // namespace blitlens
