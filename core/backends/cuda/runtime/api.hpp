#pragma once

#include <cuda_runtime_api.h>

#include "core/base/device_call.hpp"

namespace blitlens::cuda {

/// Throws the CudaError for a call that has failed.
[[noreturn]] void throw_error(cudaError_t status, const DeviceCall& call);

/// Throws unless the call succeeded. Every CUDA call that does work has its status checked here.
/// Give any resource that the call created to its RAII owner first, so that a throw cannot leak it.
void check(cudaError_t status, const DeviceCall& call);

/// Checks the latest kernel launch, whose status is available only from cudaGetLastError.
inline void check_launch(const DeviceCall& kernel) {
  check(cudaGetLastError(), kernel);
}

}  // namespace blitlens::cuda
