#pragma once

#include <utility>
#include <vector>

#include "core/backend/kernel_compiler.hpp"
#include "core/backend/passes.hpp"
#include "core/filters/filter.hpp"

namespace blitlens::api {

/// Takes pictures through a chain, from and to memory that is the caller's.
template <class Backend>
class ChainRunner {
 public:
  /// `compile` throws for a kernel that this backend cannot run. The backend outlives this.
  ChainRunner(Backend& backend, const FilterChain& chain, const KernelCompiler& compile)
      : backend_(&backend),
        runner_(backend),
        passes_(passes_for(chain, Head::fused, [&](const Filter& filter) {
          return ops::UserKernel{compile(*filter.kernel()), filter.kernel_arguments()};
        })) {}

  /// As Filters::warnings.
  std::vector<std::string> warnings() const { return kernel_warnings(passes_); }

  /// The target is RGBA8 or 4:2:0, and may be the source itself: only the first pass reads that,
  /// and it reads a pixel's neighbours only in YUV, which is written last of all.
  template <class Address>
  void run(Picture<Address> source, Picture<Address> target) {
    const Size size = source.format.size;
    const Work work{.passes = passes_, .follows_last = std::exchange(last_size_, size) == size};
    if (target.format.pixel.layout == Layout::rgba) {
      runner_.run(source, frames_++, work, RgbaView<Address>{target.planes[0], size}, unmeasured_);
      return;
    }
    // The result keeps the source's transfer function, so there is nothing to tone-map.
    source.format.colour.transfer = target.format.colour.transfer = Transfer::sdr;
    backend_->to_yuv(runner_.run_apart(source, frames_++, work, unmeasured_), target);
  }

 private:
  Backend* backend_;
  Passes<Backend> runner_;
  std::vector<Pass> passes_;
  Recorder unmeasured_;
  FrameNumber frames_ = 0;
  Size last_size_;
};

}  // namespace blitlens::api
