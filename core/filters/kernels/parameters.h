// Kernel arguments, laid out alike in C++, CUDA and OpenCL C: 4-byte fields only.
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
  int sample_bytes;
  int chroma_step;  // samples from one U to the next: 2 where U and V alternate
  struct ChromaAxis across;
  struct ChromaAxis down;
  struct ChannelMix red;
  struct ChannelMix green;
  struct ChannelMix blue;
  float alpha_gain;  // 0 if there is no alpha plane
};

enum {
  quad_width = 4,   // pixels that one work-item stores at once
  blur_run = 8,     // outputs per work-item of a blur
  blur_unroll = 2,  // `reads` is a multiple of this
  blur_weight_count = 80,
  curve_steps = 2048,
  histogram_bins = 4 * 256,
  counted_rows = 32,  // per work-item of the histogram
};

// A function from 0 to 1, to be interpolated. The last point is there twice.
struct Curve {
  float at[curve_steps + 2];
};

// Light counts SDR's white as 1. Roots crowd a curve's points where it bends most.
struct ToneMap {
  struct Curve light;     // from the signal
  struct Curve ootf;      // HLG's gain, from the fourth root of luminance
  struct Curve roll_off;  // a gain, from the root of the brightest channel over the peak
  struct Curve level;     // 0 to 255, from the root of light
  float luminance[3];     // the channels' shares; all 0 where there is no OOTF
  float inverse_peak;
  float gamut[9];  // to BT.709's primaries, row by row
};

struct BlurWeights {
  int radius;
  int reads;                        // source pixels under one run of outputs
  float padded[blur_weight_count];  // blur_run - 1 zeros, the taps, more zeros
};

// NOLINTEND(*-avoid-c-arrays, *-enum-size)

#ifdef __cplusplus
}  // namespace blitlens::kernels
#endif

#endif
