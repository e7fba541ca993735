#pragma once

#include <cuda.h>

#include "core/backends/cuda/runtime/api.hpp"

// Access to the few functions that only CUDA's driver API has. They are loaded at run time instead
// of linked, so that the program starts on systems without the driver.
namespace blitlens::cuda {

/// Throws Unavailable if the driver has no such function.
void* driver_symbol(const char* name);

}  // namespace blitlens::cuda

/// Each use looks the function up only once, because that takes longer than most calls do.
#define BLITLENS_DRIVER_FUNCTION(name)                                  \
  ([] {                                                                 \
    static void* const symbol = ::blitlens::cuda::driver_symbol(#name); \
    return reinterpret_cast<decltype(&(name))>(symbol);                 \
  }())

/// Calls a driver function and checks its status. The driver and the runtime share error codes.
#define BLITLENS_DRIVER(name, ...)                                                               \
  ::blitlens::cuda::check(static_cast<cudaError_t>(BLITLENS_DRIVER_FUNCTION(name)(__VA_ARGS__)), \
                          #name)
