#include "core/opencl/services.hpp"

#include <algorithm>

#include "core/opencl/backend.hpp"
#include "core/opencl/user_program.hpp"

namespace blitlens::opencl {

Facts facts(Backends& backends) {
  return backends.get<Backend>().device().facts();
}

bool runs_on_gpu(Backends& backends) {
  return backends.get<Backend>().device().is_gpu();
}

bool shares_gl(Backends& backends) {
  return backends.get<Backend>().device().shares_gl();
}

std::vector<std::string> device_names() {
  return Device::names();
}

int device_in_use(Backends& backends) {
  return backends.get<Backend>().device().index();
}

Link measure_link(Backends& backends) {
  auto& backend = backends.get<Backend>();
  const cl::CommandQueue& queue = backend.upload_queue().get();
  const std::size_t bytes = rgba_bytes(link_probe_size);
  const PinnedMemory pinned(queue, bytes);
  const DeviceMemory device(backend.device(), bytes);
  // Memory that was never written is all one page of zeros, which a CPU reads from its cache.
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
  return [context = device.context(), id = device.get()](const KernelSource& source) {
    return std::make_shared<UserProgram>(context, id, source);
  };
}

PinnedAllocator pinned_allocator(Backends& backends) {
  // A queue of its own, so that a decoder's thread never waits for a frame's transfer.
  const Queue queue(backends.get<Backend>().device());
  return {Memory::opencl, [commands = queue.get()](std::size_t bytes) {
            const auto memory = std::make_shared<PinnedMemory>(commands, bytes);
            return std::shared_ptr<std::uint8_t>(memory, memory->start());
          }};
}

}  // namespace blitlens::opencl
