#include <cuda_fp16.h>

#include "core/backends/cuda/half.cuh"
#include "core/backends/cuda/kernels.hpp"
#include "core/backends/cuda/prelude.cuh"
#include "core/filters/kernels/ptx.h"
#include "core/filters/shapes.hpp"

namespace blitlens::kernels::in_floats {

using Ranked = float;
#define least lesser
#define greatest greater

// clang-format off: the headers depend on this order
#include "core/filters/kernels/rows.h"
#include "core/filters/kernels/float/pixel.h"
// clang-format on

// Pitched rows or a surface, chosen at run time.
struct Target {
  Rows rows;
  cudaSurfaceObject_t surface;  // written instead of `rows`, unless it is 0
};

// A surface holds grey or RGBA.
DEVICE void store(Target target, Storage storage, int x, int y, Pixel pixel) {
  const auto write = [&](auto texel) {
    surf2Dwrite(texel, target.surface, x * static_cast<int>(sizeof texel), y);
  };
  const auto code = [&](int channel) {
    return code_of(pixel.at[channel] * full_scale_of(storage.sample), storage);
  };
  const auto half = [&](int channel) { return __half_as_ushort(__float2half(pixel.at[channel])); };
  if (target.surface == 0) {
    store_in_rows(target.rows, storage, x, y, pixel);
  } else if (storage.sample == unorm8 && storage.channels == 4) {
    write(code(0) | code(1) << 8 | code(2) << 16 | code(3) << 24);
  } else if (storage.sample == unorm8) {
    write(static_cast<uchar>(code(0)));
  } else if (storage.sample == half_float && storage.channels == 4) {
    write(ushort4{half(0), half(1), half(2), half(3)});
  } else if (storage.sample == half_float) {
    write(half(0));
  } else if (storage.sample == unorm16 && storage.channels == 4) {
    write(as_halves(pixel));
  } else if (storage.sample == unorm16) {
    write(static_cast<ushort>(code(0)));
  } else if (storage.channels == 4) {
    write(float4{pixel.at[0], pixel.at[1], pixel.at[2], pixel.at[3]});
  } else {
    write(pixel.at[0]);
  }
}

// clang-format off: the headers depend on this order
#include "core/filters/kernels/float/point_op.h"
#include "core/filters/kernels/float/ictcp.h"
#include "core/filters/kernels/float/convert.h"
#include "core/filters/kernels/float/to_planes.h"
#include "core/filters/kernels/float/resample.h"
#include "core/filters/kernels/float/pixel_context.h"
#include "core/filters/kernels/stencils.h"
#include "core/filters/kernels/float/neighbourhood.h"
#include "core/filters/kernels/float/display.h"
#include "core/filters/kernels/float/deinterlace.h"
#include "core/filters/kernels/float/per_item.h"
#include "core/filters/kernels/float/separable.h"
#include "core/filters/kernels/float/narrow_blur.h"
#include "core/filters/kernels/median_network.h"
#include "core/filters/kernels/float/median.h"
#include "core/filters/kernels/float/measure.h"
#include "core/filters/kernels/float/reduce.h"
#include "core/filters/kernels/float/metrics.h"
#include "core/filters/kernels/float/scopes.h"
#include "core/filters/kernels/float/analyses.h"
#include "core/filters/kernels/float/entry.h"
// clang-format on

template <int Which>
__global__ __launch_bounds__(group_items, std::min(float_shape(Which).resident_groups, 4)) void run(
    Target target, Size items, Operands in, FloatArguments arguments, uint* results) {
  if constexpr (Which > measuring_kernel) {
    run_analysis_kernel(Which, items.width, items.height, in, arguments, results);
  } else {
    __shared__ float floats[LOCAL_FLOATS(Which)];
    __shared__ uint uints[LOCAL_UINTS(Which)];
    run_float_kernel(Which, target, items.width, items.height, in, arguments, results, floats,
                     uints);
  }
}

}  // namespace blitlens::kernels::in_floats

namespace blitlens::cuda {

void launch::float_kernel(const FloatLaunch& launch, const Target& target, cudaStream_t stream) {
  if (deep_tensor_blur(launch, target, stream)) {
    return;
  }
  namespace floats = kernels::in_floats;
  const auto rows_of = [](const Plane<CudaAddress>& plane) {
    return floats::Rows{plane.start.pointer, static_cast<int>(plane.pitch)};
  };
  const auto* linear = std::get_if<DevicePixels>(&target);
  const floats::Target output = linear
                                    ? floats::Target{rows_of(linear->plane)}
                                    : floats::Target{{}, std::get<SurfacePixels>(target).surface};
  const kernels::FloatArguments& arguments = launch.arguments;
  const auto& [y, u, v, alpha] = launch.components;
  const floats::Operands operands{
      {rows_of(launch.source), arguments.source, arguments.width, arguments.height},
      rows_of(launch.other),
      rows_of(launch.next),
      {rows_of(y), rows_of(u), rows_of(v), rows_of(alpha)},
      launch.table};
  const auto kernel = kernels::pick<kernels::float_kernel_count>(
      launch.kernel, [](auto which) { return &floats::run<which()>; });
  kernel<<<dim3(launch.groups.width, launch.groups.height),
           dim3(kernels::group_width, kernels::group_height), 0, stream>>>(
      output, launch.items, operands, arguments, launch.results);
}

}  // namespace blitlens::cuda
