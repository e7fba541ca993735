#include "core/backends/cuda/runtime/driver.hpp"

#include <dlfcn.h>

namespace blitlens::cuda {

void* driver_symbol(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* symbol = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (symbol == nullptr) {
    throw Unavailable({fmt::format("the NVIDIA driver lacks {}", name), "update the driver"});
  }
  return symbol;
}

}  // namespace blitlens::cuda
