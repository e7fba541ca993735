#include "core/render/planner.hpp"

#include <set>

#include <gmock/gmock.h>

#include "core/filters/user_kernels/kernel_file.hpp"

namespace blitlens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct FakeCapabilities final : Capabilities {
  explicit FakeCapabilities(std::set<std::string_view> ids, bool gpu = true)
      : working(std::move(ids)), opencl_has_gpu(gpu) {}

  std::optional<Refusal> refusal_of(const Strategy& strategy) override {
    asked.push_back(strategy.id);
    return working.contains(strategy.id) ? std::nullopt : std::optional(Refusal{"broken", "mend"});
  }
  DeviceTraits traits_of(const BackendInfo& backend) override {
    if (&backend == &gl_backend) {
      return gl;
    }
    return backend.memory == Memory::opencl ? DeviceTraits{opencl_has_gpu, is_integrated}
                                            : DeviceTraits{.is_gpu = backend.uses_device()};
  }

  std::string_view automatic() { return std::get<Plan>(make_plan({}, *this)).strategy->id; }

  std::set<std::string_view> working;
  bool opencl_has_gpu;
  bool is_integrated = false;
  DeviceTraits gl{.is_gpu = true};
  std::vector<std::string_view> asked;
};

TEST(Planner, AutoTakesTheBestThatWorksAndProbesNoFurther) {
  FakeCapabilities capabilities({"cpu-pbo", "cuda-pbo", "cuda-texture", "opencl-texture"});
  EXPECT_EQ(capabilities.automatic(), "cuda-texture");
  EXPECT_THAT(capabilities.asked, ElementsAre("cuda-texture"));
}

TEST(Planner, AutoLeavesAnImageInItsMemoryUnlessNothingWorksThere) {
  const auto automatic_for = [](Memory memory, FakeCapabilities capabilities) {
    return std::get<Plan>(make_plan({.source_memory = memory}, capabilities)).strategy->id;
  };
  const std::set<std::string_view> all{"cpu-pbo", "cuda-texture", "opencl-texture"};
  EXPECT_EQ(automatic_for(Memory::opencl, FakeCapabilities(all)), "opencl-texture");
  EXPECT_EQ(automatic_for(Memory::host, FakeCapabilities(all)), "cpu-pbo");
  EXPECT_EQ(automatic_for(Memory::opencl, FakeCapabilities({"cpu-pbo", "cuda-pbo"})), "cuda-pbo");
}

TEST(Planner, AutoPrefersInteropToCopyingAndAGpuToTheCpu) {
  EXPECT_EQ(FakeCapabilities({"cpu-pbo", "cuda-pageable", "opencl-pbo"}).automatic(), "opencl-pbo");
  EXPECT_EQ(FakeCapabilities({"cpu-pbo", "opencl-pinned"}).automatic(), "opencl-pinned");
}

TEST(Planner, AutoTakesGlComputeOnlyWhereItWins) {
  FakeCapabilities capabilities({"cpu-pbo", "cuda-texture", "cuda-pinned", "gl-compute"});
  const auto automatic_for = [&](const FrameTraits& frames, const FilterChain& chain = {}) {
    const auto no_build = [](const auto&, const auto&) { return std::nullopt; };
    return std::get<Plan>(make_plan({nullptr, chain}, capabilities, no_build, frames)).strategy->id;
  };
  constexpr FrameTraits from_software{true, {3840, 2160}};
  constexpr FrameTraits from_nvdec{false, {3840, 2160}};
  EXPECT_EQ(automatic_for(from_software), "gl-compute");
  EXPECT_EQ(automatic_for(from_nvdec), "cuda-texture");
  EXPECT_EQ(automatic_for(from_software, {Filter(parse_kernel("", "a.cu"))}), "cuda-texture");

  capabilities.working.erase("cuda-texture");
  EXPECT_EQ(automatic_for(from_nvdec), "gl-compute");
  capabilities.gl.largest_image_bytes = 128 << 20;
  EXPECT_EQ(automatic_for(from_software), "gl-compute");
  EXPECT_EQ(automatic_for({true, {7680, 4320}}), "cuda-pinned");
  capabilities.gl.is_gpu = false;
  EXPECT_EQ(automatic_for(from_software), "cuda-pinned");
}

TEST(Planner, AutoMapsWhereOpenClSharesTheHostsMemory) {
  FakeCapabilities capabilities(
      {"cpu-pbo", "opencl-pinned", "opencl-pageable", "opencl-mapped", "opencl-svm"});
  EXPECT_EQ(capabilities.automatic(), "opencl-pinned");
  capabilities.is_integrated = true;
  for (const char* best : {"opencl-mapped", "opencl-svm", "opencl-pinned"}) {
    EXPECT_EQ(capabilities.automatic(), best);
    capabilities.working.erase(best);
  }
  capabilities.working.insert({"opencl-mapped", "opencl-texture"});
  EXPECT_EQ(capabilities.automatic(), "opencl-texture");
}

TEST(Planner, AutoSkipsOpenClOnTheCpu) {
  EXPECT_EQ(FakeCapabilities({"cpu-upload", "opencl-pinned"}, false).automatic(), "cpu-upload");
}

TEST(Planner, RefusesRatherThanSubstitutes) {
  FakeCapabilities capabilities({"cpu-pbo"});
  EXPECT_EQ(std::get<Refusal>(make_plan({find_strategy("cuda-pbo")}, capabilities)),
            (Refusal{"cuda-pbo is unavailable: broken", "mend"}));
  FakeCapabilities dead({});
  EXPECT_THAT(std::get<Refusal>(make_plan({}, dead)).reason, HasSubstr("no strategy works"));
}

TEST(Planner, GoesByTheBackendAndNotTheIdForAKernel) {
  const KernelSource kernel{"edge.cl", KernelLanguage::opencl};
  Strategy renamed = *find_strategy("opencl-pinned");
  renamed.id = "another";
  EXPECT_EQ(refusal_to_run(kernel, renamed), std::nullopt);
  for (const char* id : {"opencv-umat", "cuda-pbo", "gl-compute", "cpu-pbo"}) {
    EXPECT_NE(refusal_to_run(kernel, *find_strategy(id)), std::nullopt) << id;
  }
}

}  // namespace
}  // namespace blitlens
