#include "core/api/cuda_calls.hpp"

#include <optional>

#include <cuda.h>

#include "core/api/misuse.hpp"
#include "core/backends/cuda/runtime/device.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/memory.hpp"
#include "core/backends/cuda/runtime/stream.hpp"
#include "core/backends/cuda/tensor_copy.hpp"

namespace blitlens::api {

int current_cuda_device() {
  return cuda::Device::current_ordinal();
}

CudaContext current_cuda_context() {
  if (cuda::current_context() == nullptr) {
    cuda::check(cudaSetDevice(current_cuda_device()), "cudaSetDevice");
  }
  void* handle = cuda::current_context();
  unsigned long long id = 0;
  BLITLENS_DRIVER(cuCtxGetId, static_cast<CUcontext>(handle), &id);
  return {handle, id};
}

CudaContextScope::CudaContextScope(const CudaContext& context) {
  if (context.handle != nullptr) {
    static const auto push = BLITLENS_DRIVER_FUNCTION(cuCtxPushCurrent_v2);
    is_pushed_ = push(static_cast<CUcontext>(context.handle)) == CUDA_SUCCESS;
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): a driver that could push a context can pop it
CudaContextScope::~CudaContextScope() {
  if (is_pushed_) {
    static const auto pop = BLITLENS_DRIVER_FUNCTION(cuCtxPopCurrent_v2);
    pop(nullptr);
  }
}

void require_primary_context() {
  // This runs for every frame, so cache the result. Context ids are never reused.
  thread_local std::optional<std::uint64_t> accepted;
  const std::uint64_t current = current_cuda_context().id;
  if (current == accepted) {
    return;
  }
  const int device = current_cuda_device();
  CUcontext primary = nullptr;
  unsigned long long id = 0;
  BLITLENS_DRIVER(cuDevicePrimaryCtxRetain, &primary, device);
  BLITLENS_DRIVER(cuCtxGetId, primary, &id);
  BLITLENS_DRIVER(cuDevicePrimaryCtxRelease_v2, device);
  if (id != current) {
    reject(
        "video is read and written in the primary context of cuda:{}, but another context is "
        "current",
        device);
  }
  accepted = current;
}

CudaAllocation cuda_allocation_at(CUdeviceptr address) {
  current_cuda_device();  // initialises the driver, or throws with the reason
  unsigned kind = 0;
  int device = 0;
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void*, attributes.size()> values{&kind, &device, &start, &bytes};
  static const auto get_attributes = BLITLENS_DRIVER_FUNCTION(cuPointerGetAttributes);
  cuda::check(static_cast<cudaError_t>(
                  get_attributes(attributes.size(), attributes.data(), values.data(), address)),
              "cuPointerGetAttributes");
  if (kind != CU_MEMORYTYPE_DEVICE) {
    reject("{:#x} is not device memory: it is {}", address,
           kind == CU_MEMORYTYPE_HOST
               ? "a host pointer to pinned memory, which needs cuda::copy"
               : "a host pointer, which needs cuda::copy, or has been freed");
  }
  return {device, start + bytes - address};
}

std::shared_ptr<void> allocate_on_cuda(std::size_t bytes) {
  current_cuda_device();
  const auto memory = std::make_shared<cuda::DeviceMemory>(bytes);
  return {memory, memory->start().pointer};
}

std::shared_ptr<void> allocate_pinned_for_cuda(std::size_t bytes) {
  current_cuda_device();
  const auto memory = std::make_shared<cuda::PinnedMemory>(bytes);
  return {memory, memory->start()};
}

void cuda_copy_rows(const Plane<const void*>& source, const Plane<void*>& target,
                    PlaneExtent extent, cudaStream_t stream) {
  cuda::check(cudaMemcpy2DAsync(target.start, target.pitch, source.start, source.pitch,
                                extent.row_bytes, extent.rows, cudaMemcpyDefault, stream),
              "cudaMemcpy2DAsync");
}

void cuda_copy_tensor(const kernels::TensorJob& job, cudaStream_t stream) {
  cuda::launch::copy_tensor(job, stream);
  cuda::check_launch("copy_tensor");
}

std::function<void()> cuda_waiter(cudaStream_t stream) {
  try {
    const std::shared_ptr event = cuda::make_event(cudaEventDisableTiming);
    cuda::check(cudaEventRecord(event.get(), stream), "cudaEventRecord");
    return [event] { cuda::check(cudaEventSynchronize(event.get()), "cudaEventSynchronize"); };
  } catch (const Error&) {
    // The caller is about to free memory that the stream uses.
    static_cast<void>(cudaStreamSynchronize(stream));
    throw;
  }
}

}  // namespace blitlens::api
