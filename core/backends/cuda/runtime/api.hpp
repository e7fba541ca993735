#pragma once

#include <cuda_runtime_api.h>

#include "core/base/device_call.hpp"

namespace blitlens::cuda {

/// Throws the CudaError for a call that has failed.
[[noreturn]] void throw_error(cudaError_t status, const DeviceCall& call);

/// Throws unless the call has succeeded. Every CUDA call that does work passes its status through
/// here. Whatever the call has made is handed to its owner first, so that a throw cannot leak it.
void check(cudaError_t status, const DeviceCall& call);

/// Checks a kernel launch, whose status CUDA keeps for the next call to find.
inline void check_launch(const DeviceCall& kernel) {
  check(cudaGetLastError(), kernel);
}

}  // namespace blitlens::cuda
