#include "core/process/backend_table.hpp"

#include <algorithm>
#include <array>

#include "core/backends/cpu/services.hpp"
#include "core/backends/cuda/health.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/gl/services.hpp"
#include "core/backends/opencl/services.hpp"
#include "core/backends/opencv/services.hpp"
#include "core/gl/context.hpp"

namespace blitlens {
namespace {

DeviceTraits opencl_traits(Backends& backends) {
  return {opencl::runs_on_gpu(backends), opencl::shares_host_memory(backends)};
}

DeviceTraits gl_traits(Backends& backends) {
  // GL cannot move to a device that the user has chosen, so `auto` then passes it over.
  const DeviceChoice& chosen = backends.devices();
  if (chosen.cuda || chosen.opencl || !gl::native_context() || gl::is_software(gl::renderer())) {
    return {};
  }
  return {.is_gpu = true, .largest_image_bytes = gl_compute::largest_image_bytes(backends)};
}

}  // namespace

constinit const BackendInfo cpu_backend{.id = "cpu",
                                        .name = "CPU",
                                        .memory = Memory::host,
                                        .open_executor = cpu::open_executor,
                                        .open_memory_path = cpu::open_memory_path,
                                        .allocate = cpu::allocate};

constinit const BackendInfo cuda_backend{
    .id = "cuda",
    .name = "CUDA",
    .memory = Memory::cuda,
    .language = KernelLanguage::cuda,
    .traits = [](Backends& /*backends*/) { return DeviceTraits{.is_gpu = true}; },
    .open_executor = cuda::open_executor,
    .open_memory_path = cuda::open_memory_path,
    .kernel_compiler = cuda::kernel_compiler,
    .pinned_allocator = cuda::pinned_allocator,
    .allocate = cuda::allocate,
    .download = cuda::download,
    .check_health = cuda::check_health,
    .disable_if_lost = cuda::disable_if_lost};

constinit const BackendInfo gl_backend{
    .id = "gl",
    .name = "GL",
    .memory = Memory::gl,
    .why_not_for_export = "needs a GL context",
    .traits = gl_traits,
    .replenish_pinned_memory = gl_compute::replenish_pinned_memory};

constinit const BackendInfo opencl_backend{
    .id = "opencl",
    .name = "OpenCL",
    .memory = Memory::opencl,
    .language = KernelLanguage::opencl,
    .traits = opencl_traits,
    .open_executor = opencl::open_executor,
    .open_memory_path = opencl::open_memory_path,
    .kernel_compiler = opencl::kernel_compiler,
    .pinned_allocator = opencl::pinned_allocator,
    .allocate = opencl::allocate,
    .download = opencl::download,
    .replenish_pinned_memory = opencl::replenish_pinned_memory};

constinit const BackendInfo opencv_backend{.id = "opencv",
                                           .name = "OpenCV UMat",
                                           .memory = Memory::opencl,
                                           .why_not_for_export = "is only a baseline for the race",
                                           .substitute = &opencl_backend,
                                           .traits = opencl_traits,
                                           .trim_programs = opencv::trim_programs};

std::span<const BackendInfo* const> backend_table() {
  static constexpr std::array rows{&cuda_backend, &gl_backend, &opencl_backend, &opencv_backend,
                                   &cpu_backend};
  return rows;
}

const BackendInfo& backend_for(Memory memory) {
  return **std::ranges::find(backend_table(), is_on_host(memory) ? Memory::host : memory,
                             &BackendInfo::memory);
}

const BackendInfo& backend_for(KernelLanguage language) {
  return **std::ranges::find(backend_table(), std::optional(language), &BackendInfo::language);
}

DeviceTraits device_traits(const BackendInfo& backend, Backends& backends) {
  if (backend.traits == nullptr || backends.kernel_monitor().is_stuck()) {
    return {};
  }
  try {
    return backend.traits(backends);
  } catch (const Error&) {
    return {};  // probing the backend will report the reason
  }
}

Frame on_host(const Frame& frame, Backends& backends, Recorder& recorder) {
  const BackendInfo& owner = backend_for(frame.memory());
  return owner.uses_device() ? owner.download(backends, frame, recorder) : frame;
}

Frame on_host(const Frame& frame, Backends& backends) {
  Recorder untimed;
  return on_host(frame, backends, untimed);
}

}  // namespace blitlens
