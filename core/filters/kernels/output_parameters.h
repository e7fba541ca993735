// The arguments of the kernels that make a picture for an encoder, laid out as in parameters.h.
#ifndef BLITLENS_KERNEL_OUTPUT_PARAMETERS_H
#define BLITLENS_KERNEL_OUTPUT_PARAMETERS_H

#ifdef __cplusplus
namespace blitlens::kernels {
#endif

// NOLINTBEGIN(*-avoid-c-arrays, *-enum-size): this is OpenCL C too

enum { footprint_length = 4 };

// One of Y, U and V, as a code value, from R, G and B.
struct ComponentMix {
  float red;
  float green;
  float blue;
  float bias;
};

// The pixels that go into a chroma sample, along one axis.
struct Footprint {
  int step;                         // pixels from one sample to the next
  float weights[footprint_length];  // from the pixel before the first that it covers
};

struct SampleStorage {
  int bytes;
  int highest;  // code value
  int shift;
};

struct YuvConversion {
  int width;
  int height;
  int chroma_step;
  struct SampleStorage storage;
  struct Footprint across;
  struct Footprint down;
  int has_field_chroma;  // as in Conversion
  struct ComponentMix y;
  struct ComponentMix u;
  struct ComponentMix v;
};

// A column's or a row's share in one of a resampled picture.
struct Tap {
  int index;
  float weight;
};

struct TapLayout {
  int per_column;
  int per_row;
  int transposes;  // the columns' taps then name rows, and the rows' taps columns
};

// NOLINTEND(*-avoid-c-arrays, *-enum-size)

#ifdef __cplusplus
}  // namespace blitlens::kernels
#endif

#endif
