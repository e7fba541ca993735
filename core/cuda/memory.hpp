#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/ownership.hpp"
#include "core/cuda/api.hpp"
#include "core/image/memory.hpp"

// Freeing either kind waits for the device, so it is safe with work in flight.
namespace blitlens::cuda {

class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t bytes) {
    void* start = nullptr;
    check_taking("cudaMalloc", [&] { return cudaMalloc(&start, bytes); });
    start_.reset(start);
  }

  CudaAddress start() const { return {static_cast<std::uint8_t*>(start_.get())}; }

 private:
  Owned<void, cudaFree> start_;
};

class PinnedMemory {
 public:
  explicit PinnedMemory(std::size_t bytes) {
    void* start = nullptr;
    check_taking("cudaMallocHost", [&] { return cudaMallocHost(&start, bytes); });
    start_.reset(start);
  }

  HostAddress start() const { return static_cast<HostAddress>(start_.get()); }

 private:
  Owned<void, cudaFreeHost> start_;
};

}  // namespace blitlens::cuda
