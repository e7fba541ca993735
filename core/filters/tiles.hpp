#pragma once

#include <algorithm>
#include <array>

#include "core/filters/kernels/parameters.h"
#include "core/image/geometry.hpp"

// What CUDA and OpenCL both have to know to launch the kernels: which build of one serves, and how
// many pixels each work-group covers.
namespace blitlens::kernels {

constexpr Size groups_for(Size picture, Size tile) {
  return {divide_up(picture.width, tile.width), divide_up(picture.height, tile.height)};
}

constexpr Size tile_of_quads(int rows_per_item) {
  return {group_width * quad_width, group_height * rows_per_item};
}

constexpr Size tile_of_median(int radius) {
  return tile_of_quads(radius == 1 ? patch_rows : 1);
}

constexpr Size tile_of_separable(int radius) {
  return {group_items - (2 * divide_up(radius, halo_unit) * halo_unit), run_length};
}

/// The blur is built for these. One in between takes the next, with taps of 0 at its ends.
inline constexpr std::array blur_radii{1, 2, 3, 5, 7, 11, 15, 23, int{largest_radius}};

constexpr int blur_radius_for(int size) {
  return *std::ranges::lower_bound(blur_radii, size / 2);
}

constexpr int variant_for(const Conversion& conversion, bool is_tone_mapped) {
  return (conversion.sample_bytes == 2 ? has_deep_samples : 0) |
         (conversion.chroma_step == 2 ? has_paired_chroma : 0) |
         (is_tone_mapped || conversion.alpha_gain > 0 ? has_alpha_or_hdr : 0);
}

}  // namespace blitlens::kernels
