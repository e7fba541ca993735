// opencl-svm: shared virtual memory. One pointer serves the kernels and the host, where it is
// filled as a cv::Mat. This is the coarse-grained kind that every OpenCL 2 device has, so the two
// still take turns by mapping.
#include "core/backends/opencl/strategies/mapping_path.hpp"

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

 private:
  Backend* backend_;
};

}  // namespace

std::unique_ptr<TransferPath> open_svm_path(Backends& backends, const gl::Texture& texture) {
  return compose_mapping_path<MappableSvm>(backends, texture);
}

}  // namespace blitlens::opencl
