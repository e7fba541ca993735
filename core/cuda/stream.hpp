#pragma once

#include "core/backend/lane.hpp"
#include "core/base/ownership.hpp"
#include "core/cuda/api.hpp"
#include "core/image/view.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::cuda {

using Event = Owned<CUevent_st, cudaEventDestroy>;

Event make_event(unsigned flags);

/// A stream on the current device, independent of the default stream.
class Stream : Immovable {
 public:
  Stream();

  cudaStream_t get() const { return diversion_.value_or(stream_.get()); }
  /// Later work goes to someone else's stream.
  void divert_to(cudaStream_t stream) { diversion_ = stream; }
  void synchronize() const;
  /// Holds back later work until all that `other` has now is done. Returns at once.
  void follow(const Stream& other) const;

  /// Runs `work`, which queues on this stream, as a stage between two events.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    recorder.time(stage, spans_.take(this), work);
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

  Owned<CUstream_st, cudaStreamDestroy> stream_;
  std::optional<cudaStream_t> diversion_;
  Event handover_ = make_event(cudaEventDisableTiming);
  SpanPool<Span> spans_;
  // CUDA tells only the time between events, so this one's time is noted on the host's clock.
  Event anchor_ = make_event(cudaEventDefault);
  Clock::time_point anchored_at_;
};

/// The end of what a stream held when `set` was last called.
class StreamMilestone final : public Milestone {
 public:
  void set(const Stream& stream);
  bool is_passed() const override;
  void wait() const override;

 private:
  Event event_ = make_event(cudaEventDisableTiming);
};

}  // namespace blitlens::cuda
