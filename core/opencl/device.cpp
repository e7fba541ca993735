#include "core/opencl/device.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/gl/context.hpp"

namespace blitlens::opencl {
namespace {

bool is_a_gpu(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

std::vector<cl::Device> devices_with_gpus_first() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);  // fails when there are none, which the empty list says too
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      all.insert(is_a_gpu(device) ? std::ranges::find_if_not(all, is_a_gpu) : all.end(), device);
    }
  }
  return all;
}

/// It tries rather than reads the extension list: NVIDIA's driver 580 shares with GLX on cards for
/// which it does not list cl_khr_gl_sharing.
cl::Context try_sharing(const cl::Device& device, const gl::NativeContext& gl, cl_int& status) {
  const auto property = [](const void* handle) {
    return reinterpret_cast<cl_context_properties>(handle);
  };
  const std::array<cl_context_properties, 7> properties{
      CL_CONTEXT_PLATFORM,
      property(device.getInfo<CL_DEVICE_PLATFORM>()),
      CL_GL_CONTEXT_KHR,
      property(gl.context),
      gl.is_egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
      property(gl.display),
      0};
  return {device, properties.data(), nullptr, nullptr, &status};
}

Refusal why_not_sharing(const cl::Device& device, const gl::NativeContext& gl, cl_int status) {
  return {
      fmt::format("OpenCL on {} does not share with {} on {}: {}", device.getInfo<CL_DEVICE_NAME>(),
                  gl.is_egl ? "EGL" : "GLX", gl::renderer(), describe_status(status)),
      gl.is_egl ? "use an X11 display and --gl display; NVIDIA's OpenCL shares only with GLX"
                : "run GL on the same GPU, with a driver that has cl_khr_gl_sharing"};
}

}  // namespace

Device::Device() {
  const std::vector<cl::Device> devices = devices_with_gpus_first();
  if (devices.empty()) {
    throw Unavailable({"no OpenCL device was found",
                       "install the GPU's OpenCL driver, or pocl-opencl-icd for the CPU"});
  }
  const std::optional<gl::NativeContext> gl = gl::native_context();
  for (const cl::Device& candidate : devices) {
    if (!gl || !is_a_gpu(candidate)) {
      break;
    }
    cl_int status = CL_SUCCESS;
    context_ = try_sharing(candidate, *gl, status);
    if (status == CL_SUCCESS) {
      device_ = candidate;
      sharing_refusal_.reset();
      return;
    }
    sharing_refusal_ = sharing_refusal_.value_or(why_not_sharing(candidate, *gl, status));
  }

  device_ = devices.front();
  context_ = make<cl::Context>("clCreateContext", device_, nullptr, nullptr, nullptr);
  if (!gl) {
    sharing_refusal_ = {"there is no GL context", ""};
  } else if (!is_gpu()) {
    sharing_refusal_ = {fmt::format("OpenCL runs on the CPU ({}), which cannot share GL objects",
                                    device_.getInfo<CL_DEVICE_NAME>()),
                        "install the OpenCL driver of the GPU that runs GL"};
  }
}

bool Device::is_gpu() const {
  return is_a_gpu(device_);
}

void Device::require_gl_sharing() const {
  if (sharing_refusal_) {
    throw Unavailable(*sharing_refusal_);
  }
}

Facts Device::facts() const {
  const cl::Platform platform(device_.getInfo<CL_DEVICE_PLATFORM>());
  return {{"device", device_.getInfo<CL_DEVICE_NAME>()},
          {"type", is_gpu() ? "GPU" : "CPU"},
          {"platform", platform.getInfo<CL_PLATFORM_NAME>()},
          {"version", device_.getInfo<CL_DEVICE_VERSION>()},
          {"driver", device_.getInfo<CL_DRIVER_VERSION>()},
          {"shares_gl", sharing_refusal_ ? "no" : "yes"}};
}

}  // namespace blitlens::opencl
