#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "core/source/live/live_tap.hpp"

namespace blitlens {

/// The tap of a source that has no packets, such as another process. It hands on copies of the
/// frames. The source never waits, so a reader that is 512 MiB behind loses frames.
class FrameTap final : public LiveTap {
 public:
  std::shared_ptr<FrameProducer> open(StreamOptions options) override;

  // Called by the source.
  bool has_readers() const;
  /// `frame` must be fit to be held for any time.
  void add(const ProducedFrame& frame, const ProducerStatus& status);
  /// Adds all frames of a batch, whose times count from `time`. A reader that opens later starts
  /// with them too, until `forget_batch`.
  void add_batch(std::vector<Frame> frames, Duration time, const ProducerStatus& status);
  void forget_batch();
  void close();

 private:
  class Reader;

  /// Is called with `mutex_` held.
  void give_to_readers(std::span<const ProducedFrame> frames, const ProducerStatus& status);

  mutable std::mutex mutex_;  // guards the fields below
  std::vector<std::weak_ptr<Reader>> readers_;
  std::vector<ProducedFrame> batch_;
  ProducerStatus batch_status_;
  bool is_closed_ = false;
};

}  // namespace blitlens
