// The arguments of the float kernels, laid out as in ../parameters.h.
//
// The float kernels read and write pixels in any Storage, which is chosen at run time, and compute
// in floats, with 1 as full scale. They serve every working format other than RGBA8.
#ifndef BLITLENS_KERNEL_FLOAT_PARAMETERS_H
#define BLITLENS_KERNEL_FLOAT_PARAMETERS_H

#ifdef __cplusplus
#include "core/filters/kernels/output_parameters.h"
#include "core/filters/kernels/parameters.h"

namespace blitlens::kernels {
#endif

// NOLINTBEGIN(*-avoid-c-arrays, *-enum-size): this is OpenCL C too

enum FloatKernel {
  // These compute each pixel of the target on its own.
  converting_kernel,  // from the planes, followed by the steps in the table
  per_pixel_kernel,   // the steps in the table, or with none a copy to another Storage
  display_kernel,     // the display transform in the table
  sobel_kernel,
  sharpen_kernel,
  bilateral_kernel,
  stencil_kernel,
  resampling_kernel,  // with the taps in the table
  averaging_kernel,   // the mean of each block, which is one pixel wide or high
  enlarging_kernel,   // each pixel fills a block
  // These write the planes, one chroma sample and its luma samples at a time.
  to_planes_kernel,
  in_planes_kernel,      // the steps in the table, in place
  deinterlacing_kernel,  // one plane, sample by sample
  // These share pixels between several results.
  weighting_kernel,  // a separable filter, with the weights in the table
  blur_3_kernel,     // the same for three or five weights, in a working format
  blur_5_kernel,
  extremum_kernel,  // dilate or erode
  median_3_kernel,
  median_5_kernel,
  // These are analyses, which add to a buffer of results that starts as zeros.
  measuring_kernel,  // writes Measurements, and copies the source to the target
  waveform_kernel,   // from here on, work-items are independent and there is no target
  vectorscope_kernel,
  comparing_kernel,  // the squared error and SSIM of one component of `source` and `other`
  thumbnail_kernel,
  float_kernel_count,
};

enum Sample { unorm8, unorm16, half_float, single_float };

// How the pixels of one plane are stored.
struct Storage {
  int sample;
  int channels;  // 1 for grey, 2 for U and V, 3 or 4
  int is_blue_first;
  int shift;  // unused low bits of an integer
};

enum PlaneKind { packed_pixels, grey_plane, gbr_planes, yuv_planes };

// What the planes hold. A sample of grey or GBR planes stands for `sample * scale + lift`. YUV
// planes are described by a Conversion or a YuvConversion.
struct PlaneLayout {
  int kind;
  struct Storage storage;
  int has_alpha;
  float scale;
  float lift;
  int ictcp;  // an Ictcp
};

enum Ictcp { not_ictcp, ictcp_of_pq, ictcp_of_hlg };

// What a filter does with a result outside 0 to 1.
enum Clipping {
  unclipped,
  to_16_bits,  // clips it, and rounds to a 16-bit code between fused filters
  // For YUV that returns to its planes: clips it no further than the input was, because legal YUV
  // reaches beyond RGB's range. Chroma is repeated and not interpolated, so it returns unchanged.
  keeping_yuv,
};

enum StepKind { inverting, levelling, thresholding, differencing };

// One per-pixel filter. All levels are fractions of full scale.
struct FloatStep {
  int kind;
  float gain;      // levelling, differencing
  float offset;    // levelling
  float exponent;  // levelling
  float saturation;
  int threshold_type;  // as in cv::ThresholdTypes
  float level;
  float maximum;
};

// Which field of an interlaced frame to complete.
struct FieldChoice {
  int kept_parity;  // 0 to keep the even rows, which are the top field
  int is_second;
  int has_other_field;  // both before and after in time; false at the ends of a video
};

// A grid of blocks over an image. The first block begins `left` columns before the image, and `top`
// rows above it.
struct Blocks {
  int width;
  int height;
  int left;
  int top;
};

// The pixels from column `left` and row `top`, up to but not including `right` and `bottom`.
struct Bounds {
  int left;
  int top;
  int right;
  int bottom;
};

// How the scopes and the thumbnail see the source.
struct Viewing {
  int transposes;  // these three are an Orientation
  int flips_x;
  int flips_y;
  float red_share;  // of luma
  float blue_share;
  int traces;   // of a waveform: 1 for luma, or 3 for R, G and B
  int columns;  // of each trace
};

// Where a component is among the channels of a plane, and how its samples become comparable.
struct ComparedComponent {
  int channel;
  float gain;  // an integer sample is multiplied by this, and rounded down
};

struct Comparing {
  struct ComparedComponent source;
  struct ComparedComponent other;
  float peak;
  int first_word;  // of this component's results
  int slot_count;  // pairs of sums, over which the work-items spread their additions
};

struct FloatArguments {
  int width;  // of the source
  int height;
  struct Storage source;
  struct Storage other;  // the previous frame, or the picture to measure against
  struct Storage target;
  int clipping;

  int step_count;
  int history_valid;
  int radius;
  int stencil;
  float strength;  // sobel's gain, sharpen's amount, or 1 to dilate and -1 to erode
  struct Bilateral bilateral;
  struct StencilValues values;
  struct TapLayout taps;
  int resampled_width;
  float lowest_bin;  // the value at the centre of the first bin of a histogram or waveform
  float bins_per_unit;
  struct FieldChoice field;
  float highest_code;  // of integer samples that the deinterlacer writes
  struct Blocks blocks;
  struct Bounds written;  // the part of the planes that to_planes_kernel writes
  struct Viewing viewing;
  struct Comparing comparing;

  struct PlaneLayout planes;
  struct Conversion to_rgb;
  struct YuvConversion to_yuv;
};

enum {
  window_samples = 448,  // in one row of a separable filter's tile, which then fits in 32 KiB
  median_rows = 4,       // for each work-item
  measuring_groups = 256,
  scope_rows = 16,  // for each work-item
  waveform_levels = 256,
  chroma_bins = 225,    // along each axis of the vectorscope: the 8-bit codes from 16 to 240
  ssim_block = 4,       // samples along a side. A window is two blocks wide and high
  compared_blocks = 8,  // for each work-item, in a column
  sum_words = 18,       // of a sum that add_to_sum writes
  thumbnail_side = 32,
  thumbnail_taps = 32,  // the most pixels that are read along a side of a cell
  thumbnail_parts = 4,  // the work-items that share a cell
};

// The rows for each work-item of blur_3_kernel and blur_5_kernel.
#define NARROW_ROWS(radius, channels) (((radius) == 1 ? 6 : 8) * ((channels) == 1 ? 2 : 1))

// The first four are each followed by the same figure for green and blue. They cover finite values.
enum Measure {
  minimum_value = 0,
  maximum_value = 3,
  value_sum = 6,
  finite_count = 9,
  squared_change = 12,
  changed_count = 13,  // the samples that are finite both before and after
  largest_change = 14,
  measure_count = 15,
};

struct Measurements {
  unsigned bins[histogram_bins];
  float of_group[measuring_groups][measure_count];
};

// NOLINTEND(*-avoid-c-arrays, *-enum-size)

#ifdef __cplusplus
}  // namespace blitlens::kernels
#endif

#endif
