#include "core/pipeline/strategy.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/nearest_name.hpp"
#include "core/base/typed_text.hpp"
#include "core/cuda/services.hpp"
#include "core/opencl/services.hpp"
#include "listed/routes.hpp"

namespace blitlens {
namespace {

using enum Exit;

// The build declares BACKEND::open_NAME_lane for each core/BACKEND/route_NAME.cpp.
constexpr auto table = std::to_array<Strategy>({
    {"cpu-upload", Api::cpu, through_host, 90,
     "OpenCV filters, then glTexSubImage2D from ordinary memory", cpu::open_upload_lane},
    {"cpu-pbo", Api::cpu, through_host, 80,
     "OpenCV filters write a ring of persistently mapped PBOs", cpu::open_pbo_lane},
    {"opencv-umat", Api::opencl, through_host, 76,
     "Stock cv:: calls on a UMat, a download, then an upload: the baseline", opencv::open_umat_lane,
     nullptr, /*is_on_umats=*/true},

    {"cuda-pageable", Api::cuda, through_host, 65,
     "CUDA kernels, a download to ordinary memory, then an upload", cuda::open_pageable_lane},
    {"cuda-pinned", Api::cuda, through_host, 50,
     "CUDA kernels, then a download into a mapped PBO that CUDA has pinned", cuda::open_pinned_lane,
     cuda::pinned_allocator},
    {"cuda-pbo", Api::cuda, device_copy, 20,
     "CUDA kernels write a registered PBO, which GL copies on the device", cuda::open_pbo_lane,
     cuda::pinned_allocator},
    {"cuda-texture", Api::cuda, direct, 10, "CUDA kernels write the registered texture",
     cuda::open_texture_lane, cuda::pinned_allocator},
    {"cuda-external", Api::cuda, device_copy, 25,
     "CUDA kernels write memory that GL has imported, and copies on the device",
     cuda::open_external_lane, cuda::pinned_allocator},
    {"cuda-eglimage", Api::cuda, direct, 15, "CUDA kernels write the texture through an EGLImage",
     cuda::open_eglimage_lane, cuda::pinned_allocator},

    {"opencl-pageable", Api::opencl, through_host, 72,
     "OpenCL kernels, a download to ordinary memory, then an upload", opencl::open_pageable_lane},
    {"opencl-pinned", Api::opencl, through_host, 60,
     "OpenCL kernels, a download to pinned memory, then a mapped PBO", opencl::open_pinned_lane,
     opencl::pinned_allocator},
    {"opencl-mapped", Api::opencl, through_host, 70,
     "OpenCL kernels on buffers that the host maps, then an upload", opencl::open_mapped_lane,
     nullptr, /*is_on_umats=*/false, /*maps_memory=*/true},
    {"opencl-svm", Api::opencl, through_host, 74,
     "OpenCL kernels on shared virtual memory, then an upload", opencl::open_svm_lane, nullptr,
     /*is_on_umats=*/false, /*maps_memory=*/true},
    {"opencl-pbo", Api::opencl, device_copy, 40,
     "OpenCL kernels write a shared PBO, which GL copies on the device", opencl::open_pbo_lane,
     opencl::sharing_pinned_allocator},
    {"opencl-texture", Api::opencl, direct, 30, "OpenCL kernels write the shared texture",
     opencl::open_texture_lane, opencl::sharing_pinned_allocator},
});

}  // namespace

std::span<const Strategy> strategies() {
  return table;
}

BackendKind backend_of(const Strategy& strategy) {
  if (strategy.is_on_umats) {
    return {"OpenCV's UMat", opencv::open_renderer};
  }
  switch (strategy.api) {
    case Api::cuda:
      return {"CUDA", cuda::open_renderer, cuda::pinned_allocator, KernelLanguage::cuda};
    case Api::opencl:
      return {"OpenCL", opencl::open_renderer, opencl::pinned_allocator, KernelLanguage::opencl};
    case Api::cpu:
      break;
  }
  return {"CPU", cpu::open_renderer};
}

const Strategy* find_strategy(std::string_view id) {
  if (is_same_name(id, automatic_strategy_id)) {
    return nullptr;
  }
  const auto* found = std::ranges::find_if(
      table, [id](const Strategy& strategy) { return is_same_name(strategy.id, id); });
  if (found == table.end()) {
    auto ids = names_in(table, &Strategy::id);
    ids.insert(ids.begin(), automatic_strategy_id);
    throw Error("there is no strategy '{}'{}; there are {}", id, did_you_mean(id, ids),
                fmt::join(ids, ", "));
  }
  return found;
}

}  // namespace blitlens
