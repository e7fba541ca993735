// opencl-svm: shared virtual memory. One pointer serves the kernels and the host, where it is
// filled as a cv::Mat. This is the coarse-grained kind that every OpenCL 2 device has, so the two
// still take turns by mapping.
#include "core/opencl/mapping_lane.hpp"

namespace blitlens::opencl {
namespace {

class MappableSvm : public SvmMemory {
 public:
  MappableSvm(Backend* backend, std::size_t bytes)
      : SvmMemory(backend->device(), bytes), backend_(backend) {}
  /// Neither a queued command nor a kernel's argument may outlast the memory.
  ~MappableSvm() {
    backend_->drain();
    backend_->release_svm_kernels();
  }

  HostAddress map(Queue& queue, cl_map_flags flags, std::size_t bytes) const {
    queue.enqueue("clEnqueueSVMMap", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueMapSVM(pointer(), CL_FALSE, flags, bytes, nullptr, event);
    });
    return static_cast<HostAddress>(pointer());
  }

  static void unmap(Queue& queue, HostAddress host) {
    queue.enqueue("clEnqueueSVMUnmap", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueUnmapSVM(host, nullptr, event);
    });
  }

 private:
  Backend* backend_;
};

}  // namespace

std::unique_ptr<Lane> open_svm_lane(Backends& backends, const gl::Texture& texture) {
  return compose_mapping_lane<MappableSvm>(backends, texture);
}

}  // namespace blitlens::opencl
