#include "core/pipeline/strategy.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/error.hpp"
#include "core/cpu/lanes.hpp"
#include "core/cuda/lanes.hpp"
#include "core/opencl/lanes.hpp"

namespace blitlens {
namespace {

using enum Exit;

constexpr auto table = std::to_array<Strategy>({
    {"cpu-upload", Api::cpu, through_host, 90,
     "OpenCV filters, then glTexSubImage2D from ordinary memory", cpu::open_upload_lane},
    {"cpu-pbo", Api::cpu, through_host, 80,
     "OpenCV filters write a ring of persistently mapped PBOs", cpu::open_pbo_lane},
    {"cuda-pageable", Api::cuda, through_host, 50,
     "CUDA kernels, a download to ordinary memory, then an upload", cuda::open_pageable_lane},
    {"cuda-pbo", Api::cuda, device_copy, 20,
     "CUDA kernels write a registered PBO, which GL copies on the device", cuda::open_pbo_lane},
    {"cuda-texture", Api::cuda, direct, 10, "CUDA kernels write the registered texture",
     cuda::open_texture_lane},
    {"opencl-pageable", Api::opencl, through_host, 70,
     "OpenCL kernels, a download to ordinary memory, then an upload", opencl::open_pageable_lane},
    {"opencl-pinned", Api::opencl, through_host, 60,
     "OpenCL kernels, a download to pinned memory, then a mapped PBO", opencl::open_pinned_lane},
    {"opencl-pbo", Api::opencl, device_copy, 40,
     "OpenCL kernels write a shared PBO, which GL copies on the device", opencl::open_pbo_lane},
    {"opencl-texture", Api::opencl, direct, 30, "OpenCL kernels write the shared texture",
     opencl::open_texture_lane},
});

}  // namespace

std::span<const Strategy> strategies() {
  return table;
}

const Strategy* find_strategy(std::string_view id) {
  if (id == automatic_strategy_id) {
    return nullptr;
  }
  const auto* found = std::ranges::find(table, id, &Strategy::id);
  if (found == table.end()) {
    std::string known(automatic_strategy_id);
    for (const Strategy& strategy : table) {
      known.append(", ").append(strategy.id);
    }
    throw Error("there is no strategy '{}'; there are {}", id, known);
  }
  return found;
}

}  // namespace blitlens
