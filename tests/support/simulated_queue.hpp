#pragma once

#include <functional>
#include <vector>

#include <gtest/gtest.h>

#include "core/source/frame_queue.hpp"

namespace blitlens::test {

/// A FrameQueue with simulated decoders, each of which decodes one frame per tick. The simulated
/// file has 1000 frames, of one byte each unless `bytes_of` is replaced.
struct SimulatedQueue {
  static constexpr FrameNumber count = 1000;

  SimulatedQueue(FrameNumber first, const PlaybackOrder& order, std::size_t cache_bytes,
                 int decoders = 1, FrameNumber gop = 100)
      : queue(first, order, cache_bytes), positions(decoders) {
    for (FrameNumber number = 0; number < count; ++number) {
      const PacketMark key{.ordinal = number};
      index->append(number, {}, {}, number % gop == 0 ? &key : nullptr);
    }
    queue.set_count(count);
    queue.allow_parallel({index, decoders, 8});
  }

  /// Lets each decoder decode one frame. False if none had a job.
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

  /// Takes a frame as a slow player would, once the decoders are idle. The frame's number is -1 if
  /// none is ready.
  Frame take() {
    return take_when([] { return false; });
  }

  /// Takes a frame as soon as one is ready, as an infinitely fast player would.
  Frame take_eagerly() {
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
    const auto seek_point = index->seek_point_for(job.target);
    const FrameNumber key = seek_point ? seek_point->number : 0;
    const FrameNumber number = position <= job.target ? std::max(position, key) : key;
    position = number + 1;
    ++decoded;
    if (number < job.keep_from) {
      return;
    }
    const Frame frame{.presentation = {.number = number}};
    const std::size_t bytes = bytes_of(number);
    if (job.is_parallel) {
      queue.deliver_parallel(decoder, frame, bytes);
    } else {
      queue.deliver(frame, queue.would_keep(number, bytes) ? std::optional(frame) : std::nullopt,
                    bytes);
    }
  }

  Frame take_when(const std::function<bool()>& is_time) {
    for (int turns = 0; !is_time(); ++turns) {
      const bool has_decoded = tick();
      if (!has_decoded) {
        break;
      }
      if (turns > 5 * count) {
        ADD_FAILURE() << "the decoders never become idle";
        break;
      }
    }
    return queue.take().value_or(Frame{.presentation = {.number = -1}});
  }
};

}  // namespace blitlens::test
