// opencl-svm: shared virtual memory. The kernels and the host use the same pointer, which the host
// fills as a cv::Mat. This is coarse-grained SVM, which every OpenCL 2 device supports, so the host
// still has to map the memory around each access.
#include "core/backends/opencl/strategies/mapping_path.hpp"

namespace blitlens::opencl {
namespace {

class MappableSvm : public SvmMemory {
 public:
  MappableSvm(Backend* backend, std::size_t bytes)
      : SvmMemory(backend->device(), bytes), backend_(backend) {}
  /// Makes sure that no queued command or kernel argument refers to the memory after it is freed.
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
