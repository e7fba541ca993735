#include <cuda_fp16.h>

#include "core/backends/cuda/kernels.hpp"
#include "core/backends/cuda/prelude.cuh"
#include "core/filters/kernels/ptx.h"
#include "core/filters/shapes.hpp"

namespace blitlens::kernels {

// clang-format off: the headers depend on this order
#include "core/filters/kernels/rows.h"
#include "core/filters/kernels/pixels.h"
// clang-format on

using Ranked = uint;
#define least min_halves
#define greatest max_halves

// Pitched rows or a surface, chosen at run time. The branch is uniform across the grid, so it costs
// nothing, and it halves the number of kernels to compile.
struct Target {
  Rows rows;
  cudaSurfaceObject_t surface;  // written instead of `rows`, unless it is 0
};

DEVICE void store(Target target, int width, int x, int y, Quad quad) {
  if (target.surface == 0) {
    store_in_rows(target.rows, width, x, y, quad);
  } else if (x + quad_width <= width) {
    surf2Dwrite(as_vector(quad), target.surface, x * rgba_pixel_bytes, y);
  } else {
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      if (x + i < width) {
        surf2Dwrite(quad.pixel[i], target.surface, (x + i) * rgba_pixel_bytes, y);
      }
    }
  }
}

// clang-format off: the headers depend on this order
#include "core/filters/kernels/saturation.h"
#include "core/filters/kernels/point_op.h"
#include "core/filters/kernels/convert.h"
#include "core/filters/kernels/packed.h"
#include "core/filters/kernels/lines.h"
#include "core/filters/kernels/separable.h"
#include "core/filters/kernels/patch.h"
#include "core/filters/kernels/edges.h"
#include "core/filters/kernels/median_network.h"
#include "core/filters/kernels/median.h"
#include "core/filters/kernels/bilateral.h"
#include "core/filters/kernels/histogram.h"
#include "core/filters/kernels/pixel_context.h"
#include "core/filters/kernels/stencils.h"
#include "core/filters/kernels/stencil_tile.h"
#include "core/backends/cuda/tensor_blur.cuh"
// clang-format on

// The limit on resident blocks per multiprocessor. Architectures other than 8.0 and 9.0 have room
// for fewer threads.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr int max_resident_blocks = 8;
#else
constexpr int max_resident_blocks = 4;
#endif

#define ENTRY(shape)                        \
  __global__ __launch_bounds__(group_items, \
                               std::min((shape).resident_groups, max_resident_blocks)) void

template <int Variant>
ENTRY(convert_shape(Variant))
convert(Target target, Components in, int height, Conversion conversion, PointOpArgs point_args) {
  __shared__ ColourStep steps[most_colour_steps];
  convert_tile(target, in, height, conversion, Variant, point_args, steps);
}

ENTRY(point_op_shape)
from_packed(Target target, Source source, Packing packing, PointOpArgs point_args) {
  __shared__ ColourStep steps[most_colour_steps];
  from_packed_tile(target, source, packing, point_args, steps);
}

ENTRY(to_packed_shape) to_packed(Rows target, Source source, Packing packing) {
  to_packed_pixel(target, source, packing);
}

ENTRY(point_op_shape) point_op(Target target, Source source, PointOpArgs point_args) {
  __shared__ ColourStep steps[most_colour_steps];
  point_op_tile(target, source, point_args, steps);
}

template <int Radius>
ENTRY(blur_shape(Radius))
blur(Target target, Source source, Taps taps) {
  __shared__ uint4 tile[tile_quads];
  separable_tile(target, source, Radius, {blurring, 0, taps}, tile);
}

template <int Blocks>
__global__ __launch_bounds__(group_items,
                             Blocks <= 4 ? 2 : 1) void tensor_blur(Target target, Source source,
                                                                   Taps taps, int rows) {
  __shared__ float scaled_taps[group_items];
  float tap = 0.0f;
#pragma unroll  // an index that is not constant would copy the taps to local memory
  for (int distance = 0; distance <= largest_radius; ++distance) {
    tap = distance == local_index() ? taps.at[distance] : tap;
  }
  tensor_blur_tile<1, Blocks>(target, source, tap, rows, scaled_taps);
}

template <int Blocks>
__global__ __launch_bounds__(group_items, 1) void deep_tensor_blur(Target target, Source source,
                                                                   const float* weights, int radius,
                                                                   int rows) {
  __shared__ float scaled_taps[group_items];
  const float tap = local_index() <= radius ? weights[radius + local_index()] : 0.0f;
  tensor_blur_tile<2, Blocks>(target, source, tap, rows, scaled_taps);
}

template <int Radius>
ENTRY(square_shape(Radius))
box(Target target, Source source) {
  __shared__ uint4 tile[tile_quads];
  separable_tile(target, source, Radius, {averaging}, tile);
}

template <int Radius>
ENTRY(square_shape(Radius))
morph(Target target, Source source, uint flip) {
  __shared__ uint4 tile[tile_quads];
  separable_tile(target, source, Radius, {dilating, flip}, tile);
}

template <int Filter>
ENTRY(edges_shape)
edges(Target target, Source source, float strength) {
  edges_tile(target, source, static_cast<EdgeFilter>(Filter), strength);
}

template <int Radius>
ENTRY(median_shape(Radius))
median(Target target, Source source) {
  median_tile(target, source, Radius);
}

ENTRY(bilateral_shape) bilateral(Target target, Source source, Bilateral filter) {
  bilateral_tile(target, source, filter);
}

template <int Number>
ENTRY(stencil_shape)
stencil(Target target, Source source, StencilValues values) {
  stencil_tile(target, source, Number, values);
}

ENTRY(histogram_shape) histogram(Target target, Source before, Source after, uint* bins) {
  __shared__ uint own[histogram_bins];
  count_tile(target, before, after, bins, own);
}

}  // namespace blitlens::kernels

namespace blitlens::cuda {
namespace {

using kernels::pick;

kernels::Rows rows_of(const Plane<CudaAddress>& plane) {
  return {plane.start.pointer, static_cast<int>(plane.pitch)};
}

kernels::Source source_of(const DevicePixels& view) {
  return {rows_of(view.plane), view.size.width, view.size.height};
}

kernels::PointOpArgs point_args_of(const DeviceSteps& steps) {
  return {steps.steps, steps.count, rows_of(steps.history), steps.history_valid};
}

/// Runs `kernel(target, arguments...)` with one work-group for each tile.
template <class... Arguments>
void over_tiles(void (*kernel)(kernels::Target, Arguments...), kernels::Shape shape,
                const Target& target, cudaStream_t stream,
                std::type_identity_t<Arguments>... arguments) {
  const auto* linear = std::get_if<DevicePixels>(&target);
  const auto* array = std::get_if<SurfacePixels>(&target);
  const Size groups = kernels::groups_for(linear ? linear->size : array->size, shape.tile);
  const kernels::Target output =
      linear ? kernels::Target{rows_of(linear->plane)} : kernels::Target{{}, array->surface};
  kernel<<<dim3(groups.width, groups.height), dim3(kernels::group_width, kernels::group_height), 0,
           stream>>>(output, arguments...);
}

/// Launches a tensor-core blur. `instance` takes a std::integral_constant, and returns the kernel
/// for 2 more blocks than that. Returns false if the plain kernel is as fast, if the radius exceeds
/// `LargestRadius`, or if the code that this device runs was compiled for an architecture without
/// the instruction.
template <int LargestRadius, class Instance, class... Weights>
bool blur_on_tensor_cores(const Instance& instance, const DevicePixels& source, int radius,
                          const Target& target, cudaStream_t stream, const Weights&... weights) {
  using kernels::block_side;
  if (radius < 3 || radius > LargestRadius) {
    return false;
  }
  const auto kernel = pick<divide_up(2 * LargestRadius, block_side)>(
      divide_up(2 * radius, block_side) - 1, instance);
  cudaFuncAttributes compiled{};
  if (cudaFuncGetAttributes(&compiled, kernel) != cudaSuccess || compiled.ptxVersion < 80) {
    return false;
  }
  // A taller tile spends less on its halo, but a small picture needs enough tiles to fill the GPU.
  constexpr int width = kernels::group_height * block_side;
  constexpr int enough_tiles = 256;
  const Size blocks = kernels::groups_for(source.size, {width, block_side});
  const int rows = block_side * std::clamp(blocks.width * blocks.height / enough_tiles, 2, 8);
  over_tiles(kernel, {{width, rows}}, target, stream, source_of(source), weights..., rows);
  return true;
}

}  // namespace

void launch::convert(const CudaPicture& source, const kernels::Conversion& conversion,
                     const DeviceSteps& steps, const Target& target, cudaStream_t stream) {
  const auto [y, u, v, alpha] = source.components();
  const int variant = kernels::variant_for(conversion);
  const auto kernel = pick<2 * kernels::has_alpha_samples>(
      variant, [](auto index) { return &kernels::convert<index()>; });
  over_tiles(kernel, kernels::convert_shape(variant), target, stream,
             {rows_of(y), rows_of(u), rows_of(v), rows_of(alpha)}, source.format.size.height,
             conversion, point_args_of(steps));
}

void launch::from_packed(const CudaPicture& source, const kernels::Packing& packing,
                         const DeviceSteps& steps, const Target& target, cudaStream_t stream) {
  over_tiles(kernels::from_packed, kernels::point_op_shape, target, stream,
             source_of({source.planes[0], source.format.size}), packing, point_args_of(steps));
}

void launch::to_packed(const DevicePixels& source, const kernels::Packing& packing,
                       const CudaPicture& target, cudaStream_t stream) {
  const Size groups = kernels::groups_for(source.size, kernels::to_packed_shape.tile);
  kernels::to_packed<<<dim3(groups.width, groups.height),
                       dim3(kernels::group_width, kernels::group_height), 0, stream>>>(
      rows_of(target.planes[0]), source_of(source), packing);
}

void launch::point_op(const DevicePixels& source, const DeviceSteps& steps, const Target& target,
                      cudaStream_t stream) {
  over_tiles(kernels::point_op, kernels::point_op_shape, target, stream, source_of(source),
             point_args_of(steps));
}

void launch::blur(const DevicePixels& source, int size, const kernels::Taps& taps,
                  const Target& target, cudaStream_t stream) {
  if (blur_on_tensor_cores<kernels::largest_radius>(
          [](auto index) { return &kernels::tensor_blur<index() + 2>; }, source, size / 2, target,
          stream, taps)) {
    return;
  }
  using kernels::blur_radii;
  const int radius = kernels::blur_radius_for(size);
  const auto kernel = pick<blur_radii.size()>(
      static_cast<int>(std::ranges::find(blur_radii, radius) - blur_radii.begin()),
      [](auto index) { return &kernels::blur<blur_radii[index()]>; });
  over_tiles(kernel, kernels::blur_shape(radius), target, stream, source_of(source), taps);
}

bool launch::deep_tensor_blur(const FloatLaunch& launch, const Target& target,
                              cudaStream_t stream) {
  const kernels::FloatArguments& given = launch.arguments;
  const auto is_rgba16 = [](const kernels::Storage& storage) {
    return storage.sample == kernels::unorm16 && storage.channels == 4 && storage.shift == 0;
  };
  constexpr int largest_radius = 16;  // a wider window does not fit in the registers
  return launch.kernel == kernels::weighting_kernel && is_rgba16(given.source) &&
         is_rgba16(given.target) &&
         blur_on_tensor_cores<largest_radius>(
             [](auto index) { return &kernels::deep_tensor_blur<index() + 2>; },
             {launch.source, {given.width, given.height}}, given.radius, target, stream,
             launch.table, given.radius);
}

void launch::box(const DevicePixels& source, int size, const Target& target, cudaStream_t stream) {
  const auto kernel = pick<kernels::largest_radius>(
      (size / 2) - 1, [](auto index) { return &kernels::box<index() + 1>; });
  over_tiles(kernel, kernels::square_shape(size / 2), target, stream, source_of(source));
}

void launch::morph(const DevicePixels& source, int size, bool erodes, const Target& target,
                   cudaStream_t stream) {
  const auto kernel = pick<kernels::largest_morphology_radius>(
      (size / 2) - 1, [](auto index) { return &kernels::morph<index() + 1>; });
  over_tiles(kernel, kernels::square_shape(size / 2), target, stream, source_of(source),
             erodes ? ~0U : 0U);
}

void launch::edges(const DevicePixels& source, kernels::EdgeFilter filter, float strength,
                   const Target& target, cudaStream_t stream) {
  over_tiles(filter == kernels::sobel_edges ? kernels::edges<kernels::sobel_edges>
                                            : kernels::edges<kernels::sharpened_edges>,
             kernels::edges_shape, target, stream, source_of(source), strength);
}

void launch::median(const DevicePixels& source, int size, const Target& target,
                    cudaStream_t stream) {
  over_tiles(size == 3 ? kernels::median<1> : kernels::median<2>, kernels::median_shape(size / 2),
             target, stream, source_of(source));
}

void launch::bilateral(const DevicePixels& source, const kernels::Bilateral& filter,
                       const Target& target, cudaStream_t stream) {
  over_tiles(kernels::bilateral, kernels::bilateral_shape, target, stream, source_of(source),
             filter);
}

void launch::stencil(const DevicePixels& source, int number, const kernels::StencilValues& values,
                     const Target& target, cudaStream_t stream) {
  const auto kernel =
      pick<kernels::stencil_count>(number, [](auto index) { return &kernels::stencil<index()>; });
  over_tiles(kernel, kernels::stencil_shape, target, stream, source_of(source), values);
}

void launch::histogram(const DevicePixels& before, const DevicePixels& after, CudaAddress bins,
                       const Target& target, cudaStream_t stream) {
  over_tiles(kernels::histogram, kernels::histogram_shape, target, stream, source_of(before),
             source_of(after), reinterpret_cast<uint*>(bins.pointer));
}

}  // namespace blitlens::cuda
