#pragma once

#include "core/backends/common/device_fence.hpp"
#include "core/backends/cuda/runtime/api.hpp"
#include "core/base/ownership.hpp"
#include "core/image/view.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::cuda {

using Event = Owned<CUevent_st, cudaEventDestroy>;

Event make_event(unsigned flags);

/// A CUDA stream in the thread's current context.
class Stream : Immovable {
 public:
  /// Creates a stream that does not synchronise with the default stream.
  Stream();
  /// Wraps a caller's stream without owning it. Makes no CUDA call.
  explicit Stream(cudaStream_t borrowed) : stream_(borrowed) {}

  cudaStream_t get() const { return stream_; }
  void synchronize() const;
  /// Makes later work on this stream wait, on the device, for everything queued on `other` so far.
  /// Does not block. At least one of the two streams must be owned rather than borrowed.
  void wait_for(const Stream& other) const;

  /// Calls `work`, which queues commands on this stream, and times them as one stage between two
  /// events.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    recorder.time(stage, recorder.is_timing() ? spans_.take(this) : nullptr, work);
  }

  // The copies return at once if the host memory is pinned. Otherwise they block until the host
  // memory has been read or written. Source and target must have the same format.
  void copy(const HostPicture& source, const CudaPicture& target) const;
  void copy(const CudaPicture& source, const HostPicture& target) const;
  void copy(const CudaPicture& source, const CudaPicture& target) const;
  void copy(CudaAddress source, HostAddress target, std::size_t bytes) const;

 private:
  class Span final : public GpuSpan {
   public:
    explicit Span(Stream* stream) : stream_(stream) {}

    void begin() override;
    void end() override;
    bool is_ready() override;
    std::optional<Duration> elapsed() override;
    std::optional<Clock::time_point> started() override;

   private:
    Stream* stream_;
    Event begin_ = make_event(cudaEventDefault);
    Event end_ = make_event(cudaEventDefault);
  };

  void record(const Event& event) const;

  Owned<CUstream_st, cudaStreamDestroy> owned_;  // null for a borrowed stream, as are the events
  cudaStream_t stream_ = nullptr;
  Event ordering_event_;
  SpanPool<Span> spans_;
  // CUDA reports only the time between events, so the anchor event's time is also recorded on the
  // host's clock.
  Event anchor_;
  Clock::time_point anchored_at_;
};

/// A fence after all the work that was queued on a stream when `set` was last called.
class StreamFence final : public DeviceFence {
 public:
  void set(const Stream& stream);
  bool is_signalled() const override;
  void wait() const override;

 private:
  Event event_ = make_event(cudaEventDisableTiming);
};

}  // namespace blitlens::cuda
