#pragma once

#include <string_view>

#include <cuda_runtime_api.h>

#include "core/base/error.hpp"

namespace blitlens::cuda {

/// Every CUDA call's result passes through here.
inline void check(cudaError_t status, std::string_view call) {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());  // or the next launch would be blamed for it
    throw Error("{}: {} ({})", call, cudaGetErrorString(status), cudaGetErrorName(status));
  }
}

/// A launch leaves its status for the next call to find.
inline void check_launch(std::string_view kernel) {
  check(cudaGetLastError(), kernel);
}

}  // namespace blitlens::cuda
