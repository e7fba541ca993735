#include "core/render/strategy.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/backends/cpu/strategies/strategies.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/cuda/strategies/strategies.hpp"
#include "core/backends/gl/services.hpp"
#include "core/backends/opencl/services.hpp"
#include "core/backends/opencl/strategies/strategies.hpp"
#include "core/backends/opencv/strategies/strategies.hpp"
#include "core/base/error.hpp"
#include "core/base/nearest_name.hpp"
#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

using enum TransferKind;

constexpr auto table = std::to_array<Strategy>({
    {"cpu-upload", &cpu_backend, through_host, 90,
     "CPU filters, then glTexSubImage2D from ordinary memory", cpu::open_upload_path},
    {"cpu-pbo", &cpu_backend, through_host, 80,
     "CPU filters write a ring of persistently mapped PBOs", cpu::open_pbo_path},
    {"opencv-umat", &opencv_backend, through_host, 76,
     "Stock cv:: calls on a UMat, a download, then an upload: the baseline",
     opencv::open_umat_path},

    {"cuda-pageable", &cuda_backend, through_host, 65,
     "CUDA kernels, a download to ordinary memory, then an upload", cuda::open_pageable_path},
    {"cuda-pinned", &cuda_backend, through_host, 50,
     "CUDA kernels, then a download into a mapped PBO that CUDA has pinned", cuda::open_pinned_path,
     cuda::pinned_allocator},
    {"cuda-pbo", &cuda_backend, device_copy, 20,
     "CUDA kernels write a registered PBO, which GL copies on the device", cuda::open_pbo_path,
     cuda::pinned_allocator},
    {"cuda-texture", &cuda_backend, direct, 10, "CUDA kernels write the registered texture",
     cuda::open_texture_path, cuda::pinned_allocator},
    {"cuda-external", &cuda_backend, device_copy, 25,
     "CUDA kernels write memory that GL has imported, and copies on the device",
     cuda::open_external_path, cuda::pinned_allocator},
    {"cuda-eglimage", &cuda_backend, direct, 15,
     "CUDA kernels write the texture through an EGLImage", cuda::open_eglimage_path,
     cuda::pinned_allocator},

    {"opencl-pageable", &opencl_backend, through_host, 72,
     "OpenCL kernels, a download to ordinary memory, then an upload", opencl::open_pageable_path},
    {"opencl-pinned", &opencl_backend, through_host, 60,
     "OpenCL kernels, a download to pinned memory, then a mapped PBO", opencl::open_pinned_path,
     opencl::pinned_allocator},
    {"opencl-mapped", &opencl_backend, through_host, 62,
     "OpenCL kernels on buffers that the host maps, then a mapped PBO", opencl::open_mapped_path,
     nullptr, /*maps_memory=*/true},
    {"opencl-svm", &opencl_backend, through_host, 63,
     "OpenCL kernels on shared virtual memory, then a mapped PBO", opencl::open_svm_path, nullptr,
     /*maps_memory=*/true},
    {"opencl-pbo", &opencl_backend, device_copy, 40,
     "OpenCL kernels write a shared PBO, which GL copies on the device", opencl::open_pbo_path,
     opencl::sharing_pinned_allocator},
    {"opencl-texture", &opencl_backend, direct, 30, "OpenCL kernels write the shared texture",
     opencl::open_texture_path, opencl::sharing_pinned_allocator},

    {"gl-compute", &gl_backend, direct, 28,
     "GL compute shaders read the decoder's mapped buffer, and write the texture",
     gl_compute::open_texture_path, gl_compute::pinned_allocator, /*maps_memory=*/false,
     /*leads_for_host_frames=*/true},
});

}  // namespace

std::span<const Strategy> strategies() {
  return table;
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
