#include "core/source/live/batch_queue.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/image/frame_pictures.hpp"
#include "core/source/frame_copier.hpp"

namespace blitlens {

BatchQueue::BatchQueue(std::vector<Frame> frames, FrameNumber first)
    : frames_(std::move(frames)),
      index_(std::make_shared<FrameIndex>(std::ssize(frames_), Input().rate)) {
  for (FrameNumber number = 0; Frame & frame : frames_) {
    Presentation& presentation = frame.presentation;
    presentation.number = number++;
    presentation.time = index_->time_of(presentation.number);
    presentation.duration = index_->time_of(number) - presentation.time;
  }
  seek(first);
}

CacheReport BatchQueue::cache() const {
  CacheReport report;
  for (const Frame& frame : frames_) {
    report.bytes += FrameCopier::footprint(frame);
  }
  report.limit = report.bytes;
  report.runs = {{0, index_->count() - 1}};
  return report;
}

FrameNumber BatchQueue::nearest_reachable(FrameNumber number) const {
  return std::clamp<FrameNumber>(number, 0, index_->count() - 1);
}

const Frame* BatchQueue::peek(const PlaybackOrder& order) const {
  const std::optional<FrameNumber> next = sought_ ? sought_ : order.after(taken_, index_->count());
  return next && has(*next) ? &frames_[static_cast<std::size_t>(*next)] : nullptr;
}

std::optional<Frame> BatchQueue::take(const PlaybackOrder& order) {
  const Frame* next = peek(order);
  if (next == nullptr) {
    return std::nullopt;
  }
  taken_ = next->presentation.number;
  sought_.reset();
  return with_neighbours(frames_, taken_, order.neighbours);
}

std::vector<Frame> BatchQueue::current_frame() const {
  return has(position()) ? std::vector{frames_[static_cast<std::size_t>(position())]}
                         : std::vector<Frame>();
}

void BatchQueue::release_device_frames() {
  if (std::ranges::any_of(frames_, holds_cuda_memory)) {
    frames_.clear();
  }
}

}  // namespace blitlens
