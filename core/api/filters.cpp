#include "blitlens/filters.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include "core/api/chain_runner.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/base/text_file.hpp"
#include "core/cpu/backend.hpp"
#include "core/filters/preset.hpp"
#include "core/opencl/backend.hpp"
#include "core/opencl/user_program.hpp"

namespace blitlens {
namespace {

class FiltersOnOpenCl : Immovable {
 public:
  FiltersOnOpenCl(const opencl::Device& device, const FilterChain& chain)
      : backend_(device), runner_(backend_, chain, [&](const KernelSource& source) {
          if (source.language != KernelLanguage::opencl) {
            api::reject("{} is a CUDA kernel, and this surface is OpenCL's", source.path.string());
          }
          return std::make_shared<opencl::UserProgram>(device.context(), device.get(), source,
                                                       opencl::Stoppable::no);
        }) {}

  void run(const opencl::DevicePicture& surface, const cl::CommandQueue& queue) {
    backend_.kernel_queue().divert_to(queue);
    runner_.run(surface, surface);
  }

  std::vector<std::string> warnings() const { return runner_.warnings(); }

 private:
  opencl::Backend backend_;
  api::ChainRunner<opencl::Backend> runner_;
};

struct FiltersOnCpu : Immovable {
  explicit FiltersOnCpu(const FilterChain& chain)
      : runner(backend, chain, [](const KernelSource& source) -> SharedKernelBuild {
          api::reject("{} needs a device, and this surface is on the host", source.path.string());
        }) {}

  cpu::Backend backend;
  api::ChainRunner<cpu::Backend> runner;
};

}  // namespace

/// Each API gets its own scratch images and compiled kernels, when it is first used.
struct Filters::State {
  void run(const HostPicture& surface) {
    if (!chain.empty()) {
      (on_cpu ? *on_cpu : on_cpu.emplace(chain)).runner.run(surface, surface);
    }
  }

  void run(const CudaPicture& surface, cudaStream_t stream) {
    if (!chain.empty()) {
      const std::uint64_t context = api::current_cuda_context();
      if (!on_cuda) {
        on_cuda = api::open_cuda_runner(chain);
        cuda_context = context;
      } else if (context != cuda_context) {
        api::reject("these Filters have run in another CUDA context; each needs its own");
      }
      on_cuda->run(surface, surface, stream);
    }
  }

  void run(const opencl::DevicePicture& surface, const cl::CommandQueue& queue) {
    if (!chain.empty()) {
      const opencl::Device device(queue);
      on_opencl.try_emplace({device.context()(), device.get()()}, device, chain)
          .first->second.run(surface, queue);
    }
  }

  FilterChain chain;
  std::optional<FiltersOnCpu> on_cpu;
  std::unique_ptr<api::CudaRunner> on_cuda;
  std::uint64_t cuda_context = 0;
  std::map<std::pair<cl_context, cl_device_id>, FiltersOnOpenCl> on_opencl;
};

Filters::Filters(const std::vector<std::string>& specs) : state_(std::make_unique<State>()) {
  try {
    Preset steps;
    for (const std::string& spec : specs) {
      steps.push_back({Filter::parse(spec)});
    }
    check_chain(steps);
    state_->chain = filters_that_are_on(steps);
  } catch (const BadFile&) {
    throw;
  } catch (const Error& mistake) {
    api::reject("{}", mistake.what());
  }
}

Filters Filters::from_preset(const std::filesystem::path& file) {
  Filters filters(std::vector<std::string>{});
  filters.state_->chain = filters_that_are_on(read_preset(file));
  return filters;
}

Filters::Filters(Filters&& other) noexcept = default;
Filters& Filters::operator=(Filters&& other) noexcept = default;
Filters::~Filters() = default;

std::vector<std::string> Filters::warnings() const {
  std::vector<std::string> all;
  if (state_->on_cuda) {
    all = state_->on_cuda->warnings();
  }
  for (const auto& [place, filters] : state_->on_opencl) {
    std::ranges::copy(filters.warnings(), std::back_inserter(all));
  }
  return all;
}

void Filters::run(const cuda::View& rgba, cudaStream_t stream) {
  api::check_on_current_device(rgba);
  state_->run(api::picture_of(rgba), stream);
}

void Filters::run(const cuda::Planes& yuv, cudaStream_t stream) {
  api::check_on_current_device(yuv.y());
  api::check_on_current_device(yuv.uv());
  state_->run(api::picture_of(yuv), stream);
}

void Filters::run(const opencl::View& rgba, cl_command_queue queue) {
  state_->run(api::picture_of(rgba), api::checked_queue(queue, rgba.buffer()));
}

void Filters::run(const opencl::Planes& yuv, cl_command_queue queue) {
  api::checked_queue(queue, yuv.uv().buffer());
  state_->run(api::picture_of(yuv), api::checked_queue(queue, yuv.y().buffer()));
}

void Filters::run(const cv::Mat& rgba) {
  state_->run(api::picture_of(rgba));
}

void Filters::run(const YuvPlanes<cv::Mat>& yuv) {
  state_->run(api::picture_of(yuv));
}

}  // namespace blitlens
