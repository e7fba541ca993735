// Kernel arguments, laid out alike in C++, CUDA and OpenCL C: every field fills 4-byte words.
#ifndef BLITLENS_KERNEL_PARAMETERS_H
#define BLITLENS_KERNEL_PARAMETERS_H

#ifdef __cplusplus
namespace blitlens::kernels {
#endif

// NOLINTBEGIN(*-avoid-c-arrays, *-enum-size): this is OpenCL C too

// Luma sample i lies at chroma position i * scale + offset.
struct ChromaAxis {
  int last;  // index of the last chroma sample
  float scale;
  float offset;
};

// One of R, G and B, from 0 to 255, is Y * y + U * u + V * v + bias, on stored values.
struct ChannelMix {
  float y;
  float u;
  float v;
  float bias;
};

struct Conversion {
  int width;
  int chroma_step;  // samples from one U to the next: 2 where U and V alternate
  struct ChromaAxis across;
  struct ChromaAxis down;
  int has_field_chroma;  // interlaced 4:2:0, in which chroma rows alternate between the fields
  struct ChannelMix red;
  struct ChannelMix green;
  struct ChannelMix blue;
  float alpha_gain;  // 0 if there is no alpha plane
};

// An interleaved 8-bit layout.
struct Packing {
  int channels;  // 1 for grey, 3 or 4
  int is_blue_first;
};

// The conversion is compiled once for each mix of these bits.
enum ConversionVariant {
  has_paired_chroma = 1,
  has_alpha_samples = 2,
};

enum {
  quad_width = 4,  // pixels that one work-item stores at once
  group_width = 32,
  group_height = 8,
  group_items = group_width * group_height,

  // Rows of quads for each work-item, where it has more than one.
  patch_rows = 4,
  counted_rows = 32,

  run_length = 16,  // outputs for each work-item, in either half of a separable filter
  halo_unit = 8,    // its halo is a multiple of this, so that a tile's row is whole runs
  largest_radius = 31,
  largest_morphology_radius = 15,

  most_stencil_values = 8,
  most_colour_steps = 16,
  saturation_bits = 12,  // of fraction
  histogram_bins = 4 * 256,
};

struct Taps {
  float at[largest_radius + 1];  // by distance from the centre; they add up to 1
};

enum EdgeFilter { sobel_edges, sharpened_edges };

// What happens to a pixel before a step's table. `greying` is a faster form of a saturation of 0.
enum Mixing { no_mixing, saturating, greying, subtracting };

// A run of per-pixel filters is reduced to a few of these steps. Each leaves 8-bit levels, and
// keeps alpha.
struct ColourStep {
  int mixing;
  int saturation;
  unsigned char table[256];  // for R, G and B alike
};

// With s = 1 / (sigma * sqrt(2 ln 2)), a distance d has the weight 2 ^ -(d s)^2.
struct Bilateral {
  int radius;
  float colour_scale;
  float space_scale;
};

// The filters in stencils.h.
enum Stencil { laplacian_stencil, stencil_count };

struct StencilValues {
  float at[most_stencil_values];  // in the order of the filter's parameters
};

// NOLINTEND(*-avoid-c-arrays, *-enum-size)

#ifdef __cplusplus
}  // namespace blitlens::kernels
#endif

#endif
