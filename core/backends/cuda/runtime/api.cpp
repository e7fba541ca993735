#include "core/backends/cuda/runtime/api.hpp"

namespace blitlens::cuda {

void throw_error(cudaError_t status, const DeviceCall& call) {
  static_cast<void>(cudaGetLastError());  // clears it, or the next launch would be blamed
  throw CudaError("{}: {} ({})", call.name, cudaGetErrorString(status), cudaGetErrorName(status));
}

void check(cudaError_t status, const DeviceCall& call) {
  if (status != cudaSuccess) {
    throw_error(status, call);
  }
}

}  // namespace blitlens::cuda
