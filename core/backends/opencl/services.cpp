#include "core/backends/opencl/services.hpp"

#include <algorithm>

#include "core/backends/opencl/runtime/plane_copy.hpp"
#include "core/backends/opencl/sharing_backend.hpp"
#include "core/backends/opencl/user_kernels/user_program.hpp"

namespace blitlens::opencl {
namespace {

struct DownloadBuffer {
  GrowingBuffer<PinnedMemory> memory;
};

}  // namespace

Facts facts(Backends& backends) {
  return chosen_device(backends).facts();
}

bool runs_on_gpu(Backends& backends) {
  return chosen_device(backends).is_gpu();
}

bool shares_host_memory(Backends& backends) {
  return chosen_device(backends).shares_host_memory();
}

bool shares_gl(Backends& backends) {
  return chosen_device(backends).shares_gl();
}

std::vector<std::string> device_names() {
  return Device::names();
}

int device_in_use(Backends& backends) {
  return chosen_device(backends).index();
}

Link measure_link(Backends& backends) {
  auto& backend = backends.get<Backend>();
  const cl::CommandQueue& queue = backend.upload_queue().get();
  const std::size_t bytes = rgba_bytes(link_probe_size);
  const PinnedMemory pinned(queue, bytes);
  const DeviceMemory device(backend.device(), bytes);
  // Untouched memory maps to a single page of zeros, which a CPU would read from its cache and so
  // inflate the rate.
  std::fill_n(pinned.start(), bytes, 1);
  const auto write = [&] {
    check(queue.enqueueWriteBuffer(device.buffer(), CL_TRUE, 0, bytes, pinned.start()),
          "clEnqueueWriteBuffer");
  };
  const auto read = [&] {
    check(queue.enqueueReadBuffer(device.buffer(), CL_TRUE, 0, bytes, pinned.start()),
          "clEnqueueReadBuffer");
  };
  return {best_rate(write), best_rate(read), pcie_of(backend.device().pci_address())};
}

KernelCompiler kernel_compiler(Backends& backends) {
  const Device& device = backends.get<Backend>().device();
  const Stoppable stoppable =
      backends.kernel_monitor().has_time_limit() ? Stoppable::on_cpu : Stoppable::no;
  return [context = device.context(), id = device.get(), stoppable](const KernelSource& source) {
    return std::make_shared<UserProgram>(context, id, source, stoppable);
  };
}

Frame download(Backends& backends, const Frame& source, Recorder& recorder) {
  Queue& queue = backends.get<Backend>().download_queue();
  const std::size_t bytes = source.format().bytes();
  const auto target = HostPicture::packed(
      source.format(), backends.get<DownloadBuffer>().memory.reserve(bytes, queue.get()).start());
  queue.time(Stage::copy("download source", Memory::opencl, Memory::pinned, bytes), recorder, [&] {
    copy_picture(std::get<DevicePicture>(source.picture), target, queue);
    queue.synchronize();
  });
  return {.picture = target, .pinned_for = Memory::opencl, .presentation = source.presentation};
}

PinnedAllocator pinned_allocator(Backends& backends) {
  return pinned_allocator_for(backends.get<Backend>().device());
}

PinnedAllocator sharing_pinned_allocator(Backends& backends) {
  return backends.get<SharingBackend>().pinned_memory().allocator();
}

void replenish_pinned_memory(Backends& backends) {
  if (backends.is_open<SharingBackend>()) {
    backends.get<SharingBackend>().pinned_memory().replenish();
  }
}

}  // namespace blitlens::opencl
