#pragma once

#include <cuda.h>

#include "core/backends/cuda/runtime/api.hpp"

// The few calls that only CUDA's driver API has. They are looked up, not linked, so that the
// program starts where there is no driver.
namespace blitlens::cuda {

/// Throws Unavailable if the driver has no such function.
void* driver_symbol(const char* name);

}  // namespace blitlens::cuda

#define BLITLENS_DRIVER_FUNCTION(name) \
  reinterpret_cast<decltype(&(name))>(::blitlens::cuda::driver_symbol(#name))

/// Calls the function and checks its status. The runtime's codes are the driver's.
#define BLITLENS_DRIVER(name, ...)                                                               \
  ::blitlens::cuda::check(static_cast<cudaError_t>(BLITLENS_DRIVER_FUNCTION(name)(__VA_ARGS__)), \
                          #name)
