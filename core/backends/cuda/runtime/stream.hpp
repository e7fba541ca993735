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
  /// Creates one, which does not synchronise with the default stream.
  Stream();
  /// Stands for a caller's stream, which it does not own. This makes no CUDA call.
  explicit Stream(cudaStream_t borrowed) : stream_(borrowed) {}

  cudaStream_t get() const { return stream_; }
  void synchronize() const;
  /// Makes later work wait on the device for all that `other` holds now, and returns at once. At
  /// least one of the two streams must be our own.
  void follow(const Stream& other) const;

  /// Runs `work`, which queues on this stream, as a stage between two events.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    recorder.time(stage, recorder.is_timing() ? spans_.take(this) : nullptr, work);
  }

  // These return at once where the host's side is pinned, and otherwise once it has been read or
  // written. Source and target have the same format.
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

  Owned<CUstream_st, cudaStreamDestroy> owned_;  // null for a caller's stream, as the events are
  cudaStream_t stream_ = nullptr;
  Event handover_;
  SpanPool<Span> spans_;
  // CUDA tells only the time between events, so this one's time is noted on the host's clock.
  Event anchor_;
  Clock::time_point anchored_at_;
};

/// The end of what a stream held when `set` was last called.
class StreamFence final : public DeviceFence {
 public:
  void set(const Stream& stream);
  bool is_passed() const override;
  void wait() const override;

 private:
  Event event_ = make_event(cudaEventDisableTiming);
};

}  // namespace blitlens::cuda
