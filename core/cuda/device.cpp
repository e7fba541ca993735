#include "core/cuda/device.hpp"

#include <string>

#include <cuda_gl_interop.h>

#include "core/cuda/api.hpp"
#include "core/gl/context.hpp"

namespace blitlens::cuda {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// The newest CUDA that the driver runs, or 0 with no driver.
int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
  return version;
}

void require_a_device() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) {
    return;
  }
  static_cast<void>(cudaGetLastError());
  if (driver_version() == 0) {
    throw Unavailable(
        {"no NVIDIA driver is installed", "install it, if this machine has an NVIDIA GPU"});
  }
  if (status == cudaErrorInsufficientDriver) {
    throw Unavailable({fmt::format("the NVIDIA driver runs CUDA {}, and this build needs {}",
                                   version_text(driver_version()), version_text(CUDART_VERSION)),
                       "update the driver, or build with an older CUDA Toolkit"});
  }
  throw Unavailable({fmt::format("CUDA finds no GPU: {}", cudaGetErrorString(status)),
                     "check nvidia-smi and CUDA_VISIBLE_DEVICES"});
}

std::optional<int> device_behind_gl() {
  unsigned count = 0;
  int ordinal = 0;
  if (cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll) != cudaSuccess || count == 0) {
    static_cast<void>(cudaGetLastError());  // the code varies with the GL vendor
    return std::nullopt;
  }
  return ordinal;
}

}  // namespace

Device::Device() {
  require_a_device();
  if (!gl::native_context()) {
    interop_refusal_ = {"there is no GL context", ""};
  } else if (const std::optional<int> ordinal = device_behind_gl()) {
    ordinal_ = *ordinal;
  } else {
    interop_refusal_ = {fmt::format("GL runs on {}, which is not a CUDA device", gl::renderer()),
                        "set __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia"};
  }
  check(cudaSetDevice(ordinal_), "cudaSetDevice");
}

void Device::require_gl_interop() const {
  if (interop_refusal_) {
    throw Unavailable(*interop_refusal_);
  }
}

Facts Device::facts() const {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal_), "cudaGetDeviceProperties");
  return {{"device", static_cast<const char*>(properties.name)},
          {"compute_capability", fmt::format("{}.{}", properties.major, properties.minor)},
          {"driver", version_text(driver_version())},
          {"runtime", version_text(CUDART_VERSION)},
          {"drives_gl", interop_refusal_ ? "no" : "yes"}};
}

}  // namespace blitlens::cuda
