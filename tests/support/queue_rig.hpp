#pragma once

#include <functional>
#include <vector>

#include <gtest/gtest.h>

#include "core/pipeline/frame_queue.hpp"

namespace blitlens::test {

/// A FrameQueue with decoders that only count, each one frame in a tick. The file has 1000 frames,
/// each of one byte unless told otherwise.
struct QueueRig {
  static constexpr FrameNumber count = 1000;

  QueueRig(FrameNumber first, const Course& course, std::size_t cache_bytes, int decoders = 1,
           FrameNumber gop = 100)
      : queue(first, course, cache_bytes), positions(decoders) {
    for (FrameNumber number = 0; number < count; ++number) {
      const PacketMark key{.ordinal = number};
      index->append(number, {}, {}, number % gop == 0 ? &key : nullptr);
    }
    queue.set_count(count);
    queue.allow_relay({index, decoders, 8});
  }

  /// False if no decoder had anything to do.
  bool tick() {
    const FrameNumber before = decoded;
    for (int decoder = 0; decoder < std::ssize(positions); ++decoder) {
      if (const std::optional<FrameQueue::Job> job = queue.job(decoder)) {
        work(decoder, *job);
      }
    }
    EXPECT_LE(queue.cache().bytes, queue.cache().limit);
    ticks += decoded > before ? 1 : 0;
    return decoded > before;
  }

  /// As a slow player does, once the decoders rest. Its number is -1 if there is none.
  Frame take() {
    return take_when([] { return false; });
  }

  /// As one does that takes no time.
  Frame snatch() {
    return take_when([this] { return queue.peek() != nullptr; });
  }

  std::vector<FrameNumber> take(int frames) {
    std::vector<FrameNumber> numbers(frames);
    std::ranges::generate(numbers, [this] { return take().presentation.number; });
    return numbers;
  }

  FrameQueue queue;
  std::function<std::size_t(FrameNumber)> bytes_of = [](FrameNumber /*number*/) { return 1; };
  std::shared_ptr<FrameIndex> index = std::make_shared<FrameIndex>();
  std::vector<FrameNumber> positions;
  FrameNumber decoded = 0;
  FrameNumber ticks = 0;

 private:
  void work(int decoder, const FrameQueue::Job& job) {
    FrameNumber& position = positions.at(decoder);
    const FrameNumber key = index->seek_point_for(job.target)->number;
    const FrameNumber number = position <= job.target ? std::max(position, key) : key;
    position = number + 1;
    ++decoded;
    if (number < job.keep_from) {
      return;
    }
    const Frame frame{.presentation = {.number = number}};
    const std::size_t bytes = bytes_of(number);
    if (job.is_relayed) {
      queue.deliver_relayed(decoder, frame, bytes);
    } else {
      queue.deliver(frame, queue.would_keep(number, bytes) ? std::optional(frame) : std::nullopt,
                    bytes);
    }
  }

  Frame take_when(const std::function<bool()>& is_time) {
    for (int turns = 0; !is_time() && tick(); ++turns) {
      if (turns > 5 * count) {
        ADD_FAILURE() << "it never rests";
        break;
      }
    }
    return queue.take().value_or(Frame{.presentation = {.number = -1}});
  }
};

}  // namespace blitlens::test
