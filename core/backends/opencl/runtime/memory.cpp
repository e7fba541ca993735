#include "core/backends/opencl/runtime/memory.hpp"

namespace blitlens::opencl {
namespace {

cl::Buffer make_buffer(const cl::Context& context, cl_mem_flags flags, std::size_t bytes) {
  return make<cl::Buffer>("clCreateBuffer", context, flags, bytes, nullptr);
}

}  // namespace

DeviceMemory::DeviceMemory(const Device& device, std::size_t bytes, cl_mem_flags flags)
    : buffer_(make_buffer(device.context(), CL_MEM_READ_WRITE | flags, bytes)) {}

SvmMemory::SvmMemory(const Device& device, std::size_t bytes) : context_(device.context()) {
  device.require_svm();
  pointer_ = clSVMAlloc(context_(), CL_MEM_READ_WRITE, bytes, 0);
  check(pointer_ != nullptr ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
}

HostAddress SvmMemory::map(Queue& queue, cl_map_flags flags, std::size_t bytes) const {
  queue.enqueue("clEnqueueSVMMap", [&](const auto& commands, cl::Event* event) {
    return commands.enqueueMapSVM(pointer_, CL_FALSE, flags, bytes, nullptr, event);
  });
  return static_cast<HostAddress>(pointer_);
}

void SvmMemory::unmap(Queue& queue, HostAddress host) {
  queue.enqueue("clEnqueueSVMUnmap", [&](const auto& commands, cl::Event* event) {
    return commands.enqueueUnmapSVM(host, nullptr, event);
  });
}

// Delegating to another constructor makes the destructor run if this body throws.
PinnedMemory::PinnedMemory(const cl::CommandQueue& queue, std::size_t bytes)
    : PinnedMemory(queue,
                   make_buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes)) {
  cl_int status = CL_SUCCESS;
  start_ = static_cast<HostAddress>(queue_.enqueueMapBuffer(
      buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status));
  check(status, "clEnqueueMapBuffer");
}

PinnedMemory::~PinnedMemory() {
  if (start_ != nullptr) {
    queue_.enqueueUnmapMemObject(buffer_, start_);
    queue_.finish();
  }
}

PinnedAllocator pinned_allocator_for(const Device& device) {
  // A separate queue, so that allocating never waits for a frame's transfer.
  const Queue queue(device);
  return {Memory::opencl, [commands = queue.get()](std::size_t bytes) {
            const auto memory = std::make_shared<PinnedMemory>(commands, bytes);
            return std::shared_ptr<std::uint8_t>(memory, memory->start());
          }};
}

}  // namespace blitlens::opencl
