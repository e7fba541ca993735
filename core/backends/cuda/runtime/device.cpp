#include "core/backends/cuda/runtime/device.hpp"

#include <array>

#include <cuda_gl_interop.h>

#include "core/backends/cuda/runtime/api.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/refusals.hpp"
#include "core/gl/context.hpp"

namespace blitlens::cuda {
namespace {

/// The newest CUDA version that the driver supports, or 0 if there is no driver.
int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
  return version;
}

int device_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    static_cast<void>(cudaGetLastError());
    throw Unavailable(why_no_device(driver_version(), CUDART_VERSION, cudaGetErrorString(status)));
  }
  return count;
}

cudaDeviceProp properties_of(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
  return properties;
}

std::optional<int> device_behind_gl() {
  unsigned count = 0;
  int ordinal = 0;
  if (cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll) != cudaSuccess || count == 0) {
    static_cast<void>(cudaGetLastError());  // the error code varies with the GL vendor
    return std::nullopt;
  }
  return ordinal;
}

}  // namespace

void* current_context() {
  device_count();  // initialises the driver
  CUcontext context = nullptr;
  BLITLENS_DRIVER(cuCtxGetCurrent, &context);
  return context;
}

Device::Device(std::optional<int> chosen) {
  select(chosen);
  check(cudaSetDevice(ordinal_), "cudaSetDevice");
}

Device Device::current() {
  Device device;
  device.select(current_ordinal());
  return device;
}

Device Device::open(const DeviceChoice& choice) {
  return choice.keeps_cuda_context && current_context() != nullptr ? current()
                                                                   : Device(choice.cuda);
}

int Device::current_ordinal() {
  device_count();
  int ordinal = 0;
  check(cudaGetDevice(&ordinal), "cudaGetDevice");
  return ordinal;
}

void Device::select(std::optional<int> chosen) {
  ordinal_ = chosen.value_or(0);
  if (const int count = device_count(); ordinal_ >= count) {
    throw Unavailable(no_such_device("cuda", ordinal_, count));
  }
  if (!gl::native_context()) {
    interop_refusal_ = {"there is no GL context", ""};
  } else if (const std::optional<int> behind_gl = device_behind_gl(); !behind_gl) {
    interop_refusal_ = why_gl_is_not_on_cuda(gl::renderer());
  } else if (chosen.value_or(*behind_gl) != *behind_gl) {
    interop_refusal_ = why_gl_is_on_other_device(*behind_gl, ordinal_);
  } else {
    ordinal_ = *behind_gl;
  }
}

std::vector<std::string> Device::names() {
  std::vector<std::string> names(device_count());
  for (int ordinal = 0; std::string & name : names) {
    name = static_cast<const char*>(properties_of(ordinal++).name);
  }
  return names;
}

std::string Device::pci_address() const {
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), ordinal_), "cudaDeviceGetPCIBusId");
  return address.data();
}

int Device::compute_capability() const {
  const cudaDeviceProp properties = properties_of(ordinal_);
  return (10 * properties.major) + properties.minor;
}

void Device::require_gl_interop() const {
  if (interop_refusal_) {
    throw Unavailable(*interop_refusal_);
  }
}

Facts Device::facts() const {
  const cudaDeviceProp properties = properties_of(ordinal_);
  return {{"device", static_cast<const char*>(properties.name)},
          {"compute_capability", fmt::format("{}.{}", properties.major, properties.minor)},
          {"driver", version_text(driver_version())},
          {"runtime", version_text(CUDART_VERSION)},
          {"drives_gl", drives_gl() ? "yes" : "no"}};
}

}  // namespace blitlens::cuda
