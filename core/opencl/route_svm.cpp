// opencl-svm: shared virtual memory. One pointer serves the kernels and the host, where it is
// filled as a cv::Mat. This is the coarse-grained kind that every OpenCL 2 device has, so the two
// still take turns by mapping.
#include "core/opencl/mapping_lane.hpp"

namespace blitlens::opencl {
namespace {

/// Unlike a buffer, it is freed at once, even with commands that use it still queued.
class SvmMemory : Immovable {
 public:
  SvmMemory(const Device& device, std::size_t bytes)
      : context_(device.context()),
        start_(static_cast<HostAddress>(clSVMAlloc(context_.get(), CL_MEM_READ_WRITE, bytes, 0))) {
    check(start_ != nullptr ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
  }
  ~SvmMemory() { clSVMFree(context_.get(), start_); }

  Address start() const { return {SvmPointer{start_}}; }

  HostAddress map(Queue& queue, cl_map_flags flags, std::size_t bytes) const {
    queue.enqueue("clEnqueueSVMMap", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueMapSVM(start_, CL_FALSE, flags, bytes, nullptr, event);
    });
    return start_;
  }

  static void unmap(Queue& queue, HostAddress host) {
    queue.enqueue("clEnqueueSVMUnmap", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueUnmapSVM(host, nullptr, event);
    });
  }

 private:
  cl::Context context_;
  HostAddress start_;
};

}  // namespace

std::unique_ptr<Lane> open_svm_lane(Backends& backends, const gl::Texture& texture) {
  backends.get<Backend>().device().require_svm();
  return compose_mapping_lane<SvmMemory>(backends, texture);
}

}  // namespace blitlens::opencl
