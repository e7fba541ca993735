#include "core/backends/opencl/runtime/device.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <tuple>
#include <variant>

#include "core/backends/common/device_choice.hpp"
#include "core/backends/opencl/runtime/refusals.hpp"
#include "core/base/timeout.hpp"
#include "core/gl/context.hpp"

namespace blitlens::opencl {
namespace {

/// Queries a device property. Returns zero if the driver does not support the query.
template <class Value>
Value query_device(const cl::Device& device, cl_device_info query) {
  Value value{};
  clGetDeviceInfo(device.get(), query, sizeof value, &value, nullptr);
  return value;
}

bool is_a_gpu(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

bool has_svm(const cl::Device& device) {
  return query_device<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES) != 0;
}

/// Hides a change in the C++ bindings: the query returns a cl_platform_id before their release
/// 2023.12, and a cl::Platform from then on.
cl::Platform platform_of(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>());
}

std::string platform_name(const cl::Device& device) {
  return platform_of(device).getInfo<CL_PLATFORM_NAME>();
}

std::vector<cl::Device> devices_with_gpus_first() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);  // fails if there are none, leaving the list empty
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      all.insert(is_a_gpu(device) ? std::ranges::find_if_not(all, is_a_gpu) : all.end(), device);
    }
  }
  if (all.empty()) {
    throw Unavailable(why_no_device(gl::native_context() ? gl::renderer() : ""));
  }
  return all;
}

/// Tries to create a context that shares with the current GL context. The extension list is not
/// reliable: NVIDIA's driver 580 shares with GLX on cards for which it omits cl_khr_gl_sharing.
std::variant<cl::Context, Refusal> try_sharing(const cl::Device& device) {
  const std::optional<gl::NativeContext> gl = gl::native_context();
  if (!gl) {
    return Refusal{"there is no GL context", ""};
  }
  cl_int status = CL_INVALID_DEVICE;
  if (is_a_gpu(device)) {
    const auto property = [](const void* handle) {
      return reinterpret_cast<cl_context_properties>(handle);
    };
    const std::array<cl_context_properties, 7> properties{
        CL_CONTEXT_PLATFORM,
        property(platform_of(device)()),
        CL_GL_CONTEXT_KHR,
        property(gl->context),
        gl->is_egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
        property(gl->display),
        0};
    cl::Context context(device, properties.data(), nullptr, nullptr, &status);
    if (status == CL_SUCCESS) {
      return context;
    }
  }
  return why_not_sharing({.device = device.getInfo<CL_DEVICE_NAME>(),
                          .is_gpu = is_a_gpu(device),
                          .is_nvidia = platform_name(device).starts_with("NVIDIA"),
                          .lists_gl_sharing = device.getInfo<CL_DEVICE_EXTENSIONS>().find(
                                                  "cl_khr_gl_sharing") != std::string::npos,
                          .renderer = gl::renderer(),
                          .is_egl = gl->is_egl,
                          .status = describe_status(status)});
}

/// Wraps a context so that releasing it has a timeout. On a busy card, NVIDIA's driver 580 can hang
/// in the last clReleaseContext, even after every queue has finished. Leaking the context is better
/// than a window that never closes.
std::shared_ptr<const cl::Context> released_with_timeout(const cl::Context& context) {
  const auto release = [](const cl::Context* last) {
    if (!returns_within(std::chrono::seconds(15), [last] { delete last; })) {
      std::ignore =
          std::fputs("blitlens: clReleaseContext hangs, so the context is leaked\n", stderr);
    }
  };
  return {new cl::Context(context), release};
}

std::shared_ptr<const cl::Context> context_without_gl(const cl::Device& device) {
  return released_with_timeout(
      make<cl::Context>("clCreateContext", device, nullptr, nullptr, nullptr));
}

}  // namespace

const void* gl_context_of(const cl::Context& context) {
  // Ask for the size first: PoCL 3.1 crashes when reading the properties of a context that has
  // none.
  std::size_t bytes = 0;
  clGetContextInfo(context(), CL_CONTEXT_PROPERTIES, 0, nullptr, &bytes);
  if (bytes == 0) {
    return nullptr;
  }
  const std::vector properties = context.getInfo<CL_CONTEXT_PROPERTIES>();
  for (std::size_t key = 0; key + 1 < properties.size(); key += 2) {
    if (properties[key] == CL_GL_CONTEXT_KHR) {
      return std::bit_cast<const void*>(properties[key + 1]);
    }
  }
  return nullptr;
}

Device::Device(std::optional<int> chosen) : index_(chosen.value_or(0)) {
  const std::vector<cl::Device> devices = devices_with_gpus_first();
  const auto count = static_cast<int>(devices.size());
  if (index_ >= count) {
    throw Unavailable(no_such_device("opencl", index_, count));
  }
  for (int candidate = index_; candidate <= chosen.value_or(count - 1); ++candidate) {
    const auto shared = try_sharing(devices[candidate]);
    if (const auto* context = std::get_if<cl::Context>(&shared)) {
      index_ = candidate;
      device_ = devices[candidate];
      context_ = released_with_timeout(*context);
      sharing_refusal_.reset();
      return;
    }
    sharing_refusal_ = sharing_refusal_.value_or(std::get<Refusal>(shared));
  }
  device_ = devices[index_];
  context_ = context_without_gl(device_);
}

Device Device::in_new_context() const {
  Device copy = *this;
  copy.context_ = context_without_gl(device_);
  copy.sharing_refusal_ = Refusal{"this OpenCL context was made without GL sharing", ""};
  return copy;
}

Device::Device(const cl::CommandQueue& queue)
    : device_(queue.getInfo<CL_QUEUE_DEVICE>()),
      context_(std::make_shared<cl::Context>(queue.getInfo<CL_QUEUE_CONTEXT>())) {
  if (gl_context_of(*context_) == nullptr) {
    sharing_refusal_ = Refusal{"the OpenCL context was made without GL sharing",
                               "create the context with opencl::share_with_gl"};
  }
}

std::vector<std::string> Device::names() {
  std::vector<std::string> names;
  for (const cl::Device& device : devices_with_gpus_first()) {
    names.push_back(
        fmt::format("{} ({})", device.getInfo<CL_DEVICE_NAME>(), platform_name(device)));
  }
  return names;
}

bool Device::is_gpu() const {
  return is_a_gpu(device_);
}

int Device::nvidia_compute_capability() const {
  if (device_.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") ==
      std::string::npos) {
    return 0;
  }
  return static_cast<int>((10 * device_.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>()) +
                          device_.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
}

bool Device::shares_host_memory() const {
  return query_device<cl_bool>(device_, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
}

std::string Device::pci_address() const {
  cl_device_pci_bus_info_khr info{};
  if (device_.getInfo(CL_DEVICE_PCI_BUS_INFO_KHR, &info) != CL_SUCCESS) {
    return {};
  }
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", info.pci_domain, info.pci_bus, info.pci_device,
                     info.pci_function);
}

void Device::require_gl_sharing() const {
  if (sharing_refusal_) {
    throw Unavailable(*sharing_refusal_);
  }
}

void Device::require_svm() const {
  if (!has_svm(device_)) {
    throw Unavailable(
        {fmt::format("{} has no shared virtual memory", device_.getInfo<CL_DEVICE_NAME>()),
         "install an OpenCL 2.0 driver, or use opencl-mapped"});
  }
}

Facts Device::facts() const {
  const auto answer = [](bool yes) { return yes ? "yes" : "no"; };
  return {{"device", device_.getInfo<CL_DEVICE_NAME>()},
          {"type", is_gpu() ? "GPU" : "CPU"},
          {"platform", platform_name(device_)},
          {"version", device_.getInfo<CL_DEVICE_VERSION>()},
          {"driver", device_.getInfo<CL_DRIVER_VERSION>()},
          {"shares_gl", answer(shares_gl())},
          {"shares_host_memory", answer(shares_host_memory())},
          {"svm", answer(has_svm(device_))}};
}

}  // namespace blitlens::opencl
