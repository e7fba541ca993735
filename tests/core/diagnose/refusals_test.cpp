// Each way in which a machine is not set up for interop has its own cause and its own fix.
#include "core/cuda/refusals.hpp"

#include <gmock/gmock.h>

#include "core/opencl/refusals.hpp"

namespace blitlens {
namespace {

auto says(const char* reason, const char* fix) {
  return testing::AllOf(testing::Field(&Refusal::reason, testing::HasSubstr(reason)),
                        testing::Field(&Refusal::fix, testing::HasSubstr(fix)));
}

constexpr auto llvmpipe = "llvmpipe (LLVM 15.0.6, 256 bits)";

TEST(Refusals, OfCudaItself) {
  EXPECT_THAT(cuda::why_no_device(0, 13000, ""), says("no NVIDIA driver", "install"));
  EXPECT_THAT(cuda::why_no_device(12040, 13000, ""),
              says("runs CUDA 12.4, and this build needs 13.0", "update the driver"));
  EXPECT_THAT(cuda::why_no_device(13000, 13010, "no device"),
              says("finds no GPU: no device", "CUDA_VISIBLE_DEVICES"));
}

TEST(Refusals, OfCudaInterop) {
  EXPECT_THAT(cuda::why_gl_is_foreign(llvmpipe), says("in software", "LIBGL_ALWAYS_SOFTWARE"));
  EXPECT_THAT(cuda::why_gl_is_foreign("Mesa Intel(R) UHD Graphics"),
              says("another GPU, Mesa Intel", "__NV_PRIME_RENDER_OFFLOAD=1"));
  EXPECT_THAT(cuda::why_gl_is_elsewhere(0, 1), says("cuda:1 was chosen", "choose cuda:0"));
}

TEST(Refusals, OfOpenClSharing) {
  using opencl::why_not_sharing;
  EXPECT_THAT(why_not_sharing({.is_gpu = false}), says("on the CPU", "driver of the GPU"));
  EXPECT_THAT(why_not_sharing({.is_nvidia = true, .renderer = llvmpipe}),
              says("in software", "GL driver"));
  EXPECT_THAT(why_not_sharing({.is_nvidia = true, .is_egl = true}),
              says("does not share with EGL", "--gl display"));
  EXPECT_THAT(why_not_sharing({.device = "gfx1100", .is_egl = true}),
              says("gfx1100 has no GL sharing", "cl_khr_gl_sharing"));
  EXPECT_THAT(why_not_sharing({.device = "H200", .is_nvidia = true, .renderer = "Radeon"}),
              says("H200 does not share with GL on Radeon", "the same GPU"));
}

}  // namespace
}  // namespace blitlens
