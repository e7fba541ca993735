#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "core/filters/kernels/float/parameters.h"
#include "core/image/geometry.hpp"

// What CUDA and OpenCL both have to know to build and launch the kernels.
namespace blitlens::kernels {

struct Shape {
  Size tile;  ///< the pixels of one work-group
  /// How many groups share a multiprocessor of NVIDIA's, and with it 65536 registers. Each is the
  /// number that ran fastest on Hopper.
  int resident_groups = 1;
};

constexpr Size tile_of_quads(int rows_per_item) {
  return {group_width * quad_width, group_height * rows_per_item};
}

constexpr Size tile_of_runs(int radius) {
  return {group_items - (2 * divide_up(radius, halo_unit) * halo_unit), run_length};
}

inline constexpr Shape point_op_shape{tile_of_quads(1), 8};
inline constexpr Shape edges_shape{tile_of_quads(patch_rows), 3};
inline constexpr Shape bilateral_shape{tile_of_quads(1), 4};
inline constexpr Shape stencil_shape{tile_of_quads(1), 4};
inline constexpr Shape histogram_shape{tile_of_quads(counted_rows), 4};
inline constexpr Shape to_packed_shape{{group_width, group_height}, 4};

/// A FloatCall has its own count of work-groups, so this has no tile.
constexpr Shape float_shape(int kernel) {
  return {{}, kernel >= weighting_kernel && kernel != blur_3_kernel ? 3 : 4};
}

constexpr Shape convert_shape(int variant) {
  return {tile_of_quads(1), (variant & has_alpha_samples) != 0 ? 4 : 8};
}

constexpr Shape blur_shape(int radius) {
  const int when_wide = radius <= 11 ? 3 : 2;
  return {tile_of_runs(radius), radius <= 3 ? 4 : when_wide};
}

/// For box, dilate and erode.
constexpr Shape square_shape(int radius) {
  return {tile_of_runs(radius), radius <= 7 ? 4 : 2};
}

constexpr Shape median_shape(int radius) {
  return {tile_of_quads(radius == 1 ? patch_rows : 1), 3};
}

/// The blur is compiled for these radii. Any other uses the next larger, with outer taps of 0.
inline constexpr std::array blur_radii{1, 2, 3, 5, 7, 11, 15, 23, int{largest_radius}};

constexpr int blur_radius_for(int size) {
  return *std::ranges::lower_bound(blur_radii, size / 2);
}

constexpr int variant_for(const Conversion& conversion) {
  return (conversion.chroma_step == 2 ? has_paired_chroma : 0) |
         (conversion.alpha_gain > 0 ? has_alpha_samples : 0);
}

constexpr Size groups_for(Size picture, Size tile) {
  return {divide_up(picture.width, tile.width), divide_up(picture.height, tile.height)};
}

/// Chooses among a kernel's template instances at run time. `build` takes a std::integral_constant
/// from 0 to Count - 1, and returns that instance.
template <int Count, class Build>  // the nvcc of CUDA 12.0 garbles an `auto` parameter here
auto pick(int index, const Build& build) {
  return [&]<int... Index>(std::integer_sequence<int, Index...>) {
    return std::array{build(std::integral_constant<int, Index>())...}.at(index);
  }(std::make_integer_sequence<int, Count>());
}

}  // namespace blitlens::kernels
