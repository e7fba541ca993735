#pragma once

#include "core/base/ownership.hpp"
#include "core/cuda/api.hpp"
#include "core/image/view.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::cuda {

using Event = Owned<CUevent_st, cudaEventDestroy>;

Event make_event(unsigned flags);

/// From one event in a stream to another.
class EventSpan final : public GpuSpan {
 public:
  explicit EventSpan(cudaStream_t stream);

  void begin() override;
  void end() override;
  bool is_ready() override;
  std::optional<Duration> elapsed() override;

 private:
  cudaStream_t stream_;
  Event begin_;
  Event end_;
};

/// A stream on the current device, independent of the default stream.
class Stream {
 public:
  Stream();

  cudaStream_t get() const { return stream_.get(); }
  void synchronize() const;

  /// Runs `work`, which queues on this stream, as a stage between two events.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    recorder.time(stage, spans_.take(get()), work);
  }

  // These return at once where the host's side is pinned, and otherwise once it has been read or
  // written. Source and target have the same format.
  void copy(const HostPicture& source, const CudaPicture& target) const;
  void copy(const CudaPicture& source, const HostPicture& target) const;

 private:
  Owned<CUstream_st, cudaStreamDestroy> stream_;
  SpanPool<EventSpan> spans_;
};

}  // namespace blitlens::cuda
