#include "core/api/chain_runner.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/base/naming_file.hpp"
#include "core/cuda/backend.hpp"
#include "core/cuda/user_module.hpp"

namespace blitlens::api {
namespace {

class RunnerOnCuda final : public CudaRunner {
 public:
  explicit RunnerOnCuda(const FilterChain& chain)
      : runner_(backend_, chain, std::bind_front(&RunnerOnCuda::compile, this)) {}

  void run(const CudaPicture& source, const CudaPicture& target, cudaStream_t stream) override {
    // The last run may have been on another stream, and the two share their scratch images.
    cuda::check(cudaStreamWaitEvent(stream, done_.get()), "cudaStreamWaitEvent");
    backend_.stream().divert_to(stream);
    runner_.run(source, target);
    cuda::check(cudaEventRecord(done_.get(), stream), "cudaEventRecord");
  }

  std::vector<std::string> warnings() const override { return runner_.warnings(); }

 private:
  SharedKernelBuild compile(const KernelSource& source) const {
    if (source.language != KernelLanguage::cuda) {
      reject("{} is an OpenCL kernel, and this surface is CUDA's", source.path.string());
    }
    const cuda::Cubin cubin =
        cuda::compile_with_nvrtc(source, backend_.device().compute_capability());
    return naming_file(source.path.filename(),
                       [&] { return std::make_shared<cuda::UserModule>(source, cubin); });
  }

  cuda::Backend backend_{cuda::Device::current()};
  cuda::Event done_ = cuda::make_event(cudaEventDisableTiming);
  ChainRunner<cuda::Backend> runner_;
};

}  // namespace

std::unique_ptr<CudaRunner> open_cuda_runner(const FilterChain& chain) {
  return std::make_unique<RunnerOnCuda>(chain);
}

}  // namespace blitlens::api
