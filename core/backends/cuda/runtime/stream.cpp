#include "core/backends/cuda/runtime/stream.hpp"

namespace blitlens::cuda {
namespace {

void* pointer(HostAddress address) {
  return address;
}

void* pointer(CudaAddress address) {
  return address.pointer;
}

void copy_picture(const auto& source, const auto& target, cudaMemcpyKind direction,
                  cudaStream_t stream) {
  for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
    const auto& from = source.planes.at(plane);
    const auto& to = target.planes.at(plane);
    const PlaneExtent extent = source.format.extent(plane);
    check(cudaMemcpy2DAsync(pointer(to.start), to.pitch, pointer(from.start), from.pitch,
                            extent.row_bytes, extent.rows, direction, stream),
          "cudaMemcpy2DAsync");
  }
}

std::optional<Duration> time_between(const Event& from, const Event& to) {
  float ms = 0;
  if (cudaEventElapsedTime(&ms, from.get(), to.get()) != cudaSuccess) {
    return std::nullopt;  // the stream has failed; its next checked call reports the error
  }
  return std::chrono::round<Duration>(std::chrono::duration<float, std::milli>(ms));
}

}  // namespace

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "cudaEventCreateWithFlags");
  return Event(event);
}

Stream::Stream()
    : ordering_event_(make_event(cudaEventDisableTiming)), anchor_(make_event(cudaEventDefault)) {
  const cudaError_t status = cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
  owned_.reset(stream_);
  check(status, "cudaStreamCreateWithFlags");
}

void Stream::synchronize() const {
  check(cudaStreamSynchronize(get()), "cudaStreamSynchronize");
}

void Stream::wait_for(const Stream& other) const {
  const Event& event = owned_ ? ordering_event_ : other.ordering_event_;
  other.record(event);
  check(cudaStreamWaitEvent(get(), event.get()), "cudaStreamWaitEvent");
}

void Stream::copy(const HostPicture& source, const CudaPicture& target) const {
  copy_picture(source, target, cudaMemcpyHostToDevice, get());
}

void Stream::copy(const CudaPicture& source, const HostPicture& target) const {
  copy_picture(source, target, cudaMemcpyDeviceToHost, get());
}

void Stream::copy(const CudaPicture& source, const CudaPicture& target) const {
  copy_picture(source, target, cudaMemcpyDeviceToDevice, get());
}

void Stream::copy(CudaAddress source, HostAddress target, std::size_t bytes) const {
  check(cudaMemcpyAsync(target, source.pointer, bytes, cudaMemcpyDeviceToHost, get()),
        "cudaMemcpyAsync");
}

void Stream::record(const Event& event) const {
  check(cudaEventRecord(event.get(), get()), "cudaEventRecord");
}

void Stream::Span::begin() {
  stream_->record(begin_);
}

void Stream::Span::end() {
  stream_->record(end_);
}

bool Stream::Span::is_ready() {
  return cudaEventQuery(end_.get()) != cudaErrorNotReady;
}

std::optional<Duration> Stream::Span::elapsed() {
  return time_between(begin_, end_);
}

std::optional<Clock::time_point> Stream::Span::started() {
  // Renew the anchor every second, because the GPU and host clocks drift apart by some microseconds
  // per second.
  if (Clock::now() - stream_->anchored_at_ > std::chrono::seconds(1)) {
    stream_->record(stream_->anchor_);
    stream_->synchronize();
    stream_->anchored_at_ = Clock::now();
  }
  const std::optional<Duration> offset = time_between(stream_->anchor_, begin_);
  return offset ? std::optional(stream_->anchored_at_ + *offset) : std::nullopt;
}

void StreamFence::set(const Stream& stream) {
  check(cudaEventRecord(event_.get(), stream.get()), "cudaEventRecord");
}

bool StreamFence::is_signalled() const {
  return cudaEventQuery(event_.get()) != cudaErrorNotReady;  // `wait` reports any failure
}

void StreamFence::wait() const {
  check(cudaEventSynchronize(event_.get()), "cudaEventSynchronize");
}

}  // namespace blitlens::cuda
