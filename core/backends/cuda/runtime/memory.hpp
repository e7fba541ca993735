#pragma once

#include <cstddef>
#include <cstdint>

#include "core/backends/cuda/runtime/api.hpp"
#include "core/base/ownership.hpp"
#include "core/image/memory.hpp"

// Freeing device or pinned memory waits for the device, so it is safe with work in flight.
namespace blitlens::cuda {

class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t bytes) {
    void* start = nullptr;
    const cudaError_t status = cudaMalloc(&start, bytes);
    start_.reset(start);
    check(status, "cudaMalloc");
  }

  CudaAddress start() const { return {static_cast<std::uint8_t*>(start_.get())}; }

 private:
  Owned<void, cudaFree> start_;
};

class PinnedMemory {
 public:
  explicit PinnedMemory(std::size_t bytes) {
    void* start = nullptr;
    const cudaError_t status = cudaMallocHost(&start, bytes);
    start_.reset(start);
    check(status, "cudaMallocHost");
  }

  HostAddress start() const { return static_cast<HostAddress>(start_.get()); }

 private:
  Owned<void, cudaFreeHost> start_;
};

}  // namespace blitlens::cuda
