// opencl-mapped: the host maps the kernels' own buffers, instead of enqueueing writes and reads. If
// host and device share memory, mapping copies nothing.
#include "core/backends/opencl/strategies/mapping_path.hpp"

namespace blitlens::opencl {
namespace {

class MappableBuffer : public DeviceMemory {
 public:
  MappableBuffer(const Backend* backend, std::size_t bytes)
      : DeviceMemory(backend->device(), bytes, CL_MEM_ALLOC_HOST_PTR) {}

  HostAddress map(Queue& queue, cl_map_flags flags, std::size_t bytes) const {
    void* host = nullptr;
    queue.enqueue("clEnqueueMapBuffer", [&](const auto& commands, cl::Event* event) {
      cl_int status = CL_SUCCESS;
      host =
          commands.enqueueMapBuffer(buffer(), CL_FALSE, flags, 0, bytes, nullptr, event, &status);
      return status;
    });
    return static_cast<HostAddress>(host);
  }

  void unmap(Queue& queue, HostAddress host) const {
    queue.enqueue("clEnqueueUnmapMemObject", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueUnmapMemObject(buffer(), host, nullptr, event);
    });
  }
};

}  // namespace

std::unique_ptr<TransferPath> open_mapped_path(Backends& backends, const gl::Texture& texture) {
  return compose_mapping_path<MappableBuffer>(backends, texture);
}

}  // namespace blitlens::opencl
