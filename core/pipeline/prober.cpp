#include "core/pipeline/prober.hpp"

#include <utility>

#include "core/cpu/backend.hpp"
#include "core/cuda/services.hpp"
#include "core/gl/fence.hpp"
#include "core/image/test_pattern.hpp"
#include "core/opencl/services.hpp"

namespace blitlens {
namespace {

// No multiple of any tile, so that a wrong pitch or a lost edge shows.
constexpr PictureFormat pattern_format{nv12, {70, 38}, {}};

Difference try_pattern(unsigned seed, bool as_from_nvdec, Lane& lane, const gl::Texture& texture,
                       Backends& backends) {
  const Frame pattern = make_test_pattern(pattern_format, seed);
  const Frame given = as_from_nvdec ? cuda::make_resident(backends, pattern) : pattern;
  Recorder unrecorded;
  run_through(lane, given, {}, backends.kernel_monitor(), unrecorded);
  gl::Fence::insert().wait();

  Image expected(pattern_format.size);
  cpu::convert(std::get<HostPicture>(pattern.picture), expected.view());
  return largest_difference(texture.read(), expected);
}

void try_patterns(const Strategy& strategy, Backends& backends) {
  const gl::Texture texture(pattern_format.size);
  const std::unique_ptr<Lane> lane = strategy.open_lane(backends, texture);
  // Two by each way in.
  const unsigned patterns = lane->takes_cuda_frames() ? 4 : 2;
  for (unsigned seed = 1; seed <= patterns; ++seed) {
    const Difference worst = try_pattern(seed, seed > 2, *lane, texture, backends);
    if (worst.levels > 1) {
      throw Unavailable({fmt::format("the test pattern came back {} levels wrong at pixel {},{}",
                                     worst.levels, worst.x, worst.y),
                         "update the driver, which accepts the calls but loses the pixels"});
    }
  }
}

/// False if OpenCL cannot be used, for which `refusal_of` tells the reason.
bool ask_opencl(bool (*question)(Backends&), Backends& backends) {
  try {
    return !backends.kernel_monitor().is_stuck() && question(backends);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<Refusal> Prober::refusal_of(const Strategy& strategy) {
  if (strategy.api != Api::cpu && backends_->kernel_monitor().is_stuck()) {
    return Refusal{"a kernel that cannot be stopped occupies the device", "restart Blitlens"};
  }
  if (!verdicts_.contains(&strategy)) {
    verdicts_.emplace(&strategy, refusal_from([&] { try_patterns(strategy, *backends_); }));
  }
  return verdicts_.at(&strategy);
}

bool Prober::opencl_runs_on_gpu() {
  return ask_opencl(opencl::runs_on_gpu, *backends_);
}

bool Prober::opencl_shares_host_memory() {
  return ask_opencl(opencl::shares_host_memory, *backends_);
}

void Prober::condemn(const Strategy& strategy, Refusal refusal) {
  std::erase_if(verdicts_, [](const auto& verdict) { return !verdict.second; });
  verdicts_[&strategy] = std::move(refusal);
}

void Prober::forget() {
  verdicts_.clear();
  backends_->forget_refusals();
}

}  // namespace blitlens
