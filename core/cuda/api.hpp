#pragma once

#include <cuda_runtime_api.h>

#include "core/base/device_call.hpp"

namespace blitlens::cuda {

/// Every CUDA call's result passes through here.
inline void check(cudaError_t status, const DeviceCall& call) {
  if (status == cudaSuccess && is_made_to_fail(call)) {
    status = cudaErrorMemoryAllocation;
  }
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());  // or the next launch would be blamed for it
    throw CudaError("{}: {} ({})", call.name, cudaGetErrorString(status), cudaGetErrorName(status));
  }
}

/// For a call that takes hold of something. An injected failure comes in its place, as a real one
/// would, and so leaves nothing behind.
void check_taking(const DeviceCall& call, const auto& take) {
  check(is_made_to_fail(call) ? cudaErrorMemoryAllocation : take(), call);
}

/// A launch leaves its status for the next call to find.
inline void check_launch(const DeviceCall& kernel) {
  check(cudaGetLastError(), kernel);
}

}  // namespace blitlens::cuda
