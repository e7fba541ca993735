#include "core/cuda/stream.hpp"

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

}  // namespace

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "cudaEventCreateWithFlags");
  return Event(event);
}

EventSpan::EventSpan(cudaStream_t stream)
    : stream_(stream), begin_(make_event(cudaEventDefault)), end_(make_event(cudaEventDefault)) {}

void EventSpan::begin() {
  check(cudaEventRecord(begin_.get(), stream_), "cudaEventRecord");
}

void EventSpan::end() {
  check(cudaEventRecord(end_.get(), stream_), "cudaEventRecord");
}

bool EventSpan::is_ready() {
  return cudaEventQuery(end_.get()) != cudaErrorNotReady;
}

std::optional<Duration> EventSpan::elapsed() {
  float ms = 0;
  if (cudaEventElapsedTime(&ms, begin_.get(), end_.get()) != cudaSuccess) {
    return std::nullopt;  // the stream has failed, and its next real call will say how
  }
  return std::chrono::round<Duration>(std::chrono::duration<float, std::milli>(ms));
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  stream_.reset(stream);
}

void Stream::synchronize() const {
  check(cudaStreamSynchronize(get()), "cudaStreamSynchronize");
}

void Stream::copy(const HostPicture& source, const CudaPicture& target) const {
  copy_picture(source, target, cudaMemcpyHostToDevice, get());
}

void Stream::copy(const CudaPicture& source, const HostPicture& target) const {
  copy_picture(source, target, cudaMemcpyDeviceToHost, get());
}

}  // namespace blitlens::cuda
