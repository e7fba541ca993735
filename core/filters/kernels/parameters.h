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

// One of R, G and B, from 0 to 255, is Y * luma_gain + U * u + V * v + bias, on stored values.
struct ChannelMix {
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
  float luma_gain;
  struct ChannelMix red;
  struct ChannelMix green;
  struct ChannelMix blue;
};

enum {
  quad_width = 4,   // pixels that one work-item stores at once
  blur_run = 8,     // outputs per work-item of a blur
  blur_unroll = 2,  // `reads` is a multiple of this
  blur_weight_count = 80,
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
