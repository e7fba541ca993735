// Checks that each misconfiguration that prevents interop is reported with its own cause and fix.
#include "core/backends/cuda/runtime/refusals.hpp"

#include <gmock/gmock.h>

#include "core/backends/opencl/runtime/refusals.hpp"
#include "ui/session/threaded_gl.hpp"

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
  EXPECT_THAT(cuda::why_gl_is_not_on_cuda(llvmpipe), says("in software", "LIBGL_ALWAYS_SOFTWARE"));
  EXPECT_THAT(cuda::why_gl_is_not_on_cuda("Mesa Intel(R) UHD Graphics"),
              says("another GPU, Mesa Intel", "__NV_PRIME_RENDER_OFFLOAD=1"));
  EXPECT_THAT(cuda::why_gl_is_on_other_device(0, 1), says("cuda:1 was chosen", "choose cuda:0"));
}

TEST(Refusals, NameTheOpenClPackagesOfTheGpuThatRunsGl) {
  constexpr auto intel = "Mesa Intel(R) Xe Graphics (TGL GT2)";
  constexpr auto amd = "AMD Radeon RX 6600 (radeonsi, navi23, LLVM 15.0.6)";
  EXPECT_THAT(opencl::why_no_device(intel), says("no OpenCL", "intel-opencl-icd"));
  EXPECT_THAT(opencl::why_no_device(amd), says("no OpenCL", "RUSTICL_ENABLE=radeonsi"));
  EXPECT_THAT(opencl::why_no_device(amd).fix, testing::Not(testing::HasSubstr("intel")));
  EXPECT_THAT(opencl::why_not_sharing({.is_gpu = false, .renderer = intel}),
              says("on the CPU", "mesa-opencl-icd with RUSTICL_ENABLE=iris"));
  EXPECT_THAT(opencl::why_no_device(llvmpipe), says("no OpenCL", "radeonsi for AMD"));
}

TEST(Refusals, OfGlOnSeveralThreads) {
  using ui::why_no_threaded_gl;
  EXPECT_THAT(
      why_no_threaded_gl({"NV137", "4.3 (Core Profile) Mesa 22.0.5", false}),
      testing::Optional(says("NV137 cannot be used from several", "LIBGL_ALWAYS_SOFTWARE")));
  EXPECT_NE(why_no_threaded_gl({"Chromium", "3.3 Chromium 1.9", false}), std::nullopt);
  for (const ui::GlDriver& safe :
       {ui::GlDriver{"Mesa Intel(R) UHD Graphics", "4.6 (Core Profile) Mesa 20.3.5", true},
        {"NV137", "4.3 (Core Profile) Mesa 24.0.9-0ubuntu0.1", false},
        {llvmpipe, "4.5 (Core Profile) Mesa 20.3.5", false},
        {"NVIDIA GeForce RTX 3060/PCIe/SSE2", "3.3.0 NVIDIA 580.65.06", false}}) {
    EXPECT_EQ(why_no_threaded_gl(safe), std::nullopt) << safe.renderer;
  }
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
