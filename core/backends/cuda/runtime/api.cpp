#include "core/backends/cuda/runtime/api.hpp"

namespace blitlens::cuda {

void throw_error(cudaError_t status, const DeviceCall& call) {
  // Clears the error, so that the next launch does not report it.
  static_cast<void>(cudaGetLastError());
  throw CudaError("{}: {} ({})", call.name, cudaGetErrorString(status), cudaGetErrorName(status));
}

void check(cudaError_t status, const DeviceCall& call) {
  if (status != cudaSuccess) {
    throw_error(status, call);
  }
}

}  // namespace blitlens::cuda
