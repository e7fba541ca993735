// The arguments of the kernel in margins.h, laid out as in parameters.h.
#ifndef BLITLENS_KERNEL_MARGIN_PARAMETERS_H
#define BLITLENS_KERNEL_MARGIN_PARAMETERS_H

#ifdef __cplusplus
namespace blitlens::kernels {
#endif

// NOLINTBEGIN(*-enum-size): this is OpenCL C too

enum { margin_group_items = 256 };

enum MarginStep { fill_margins, check_margins };

// The layout of an image with guard margins. Lengths are in 4-byte words, which are RGBA8 pixels.
struct Margins {
  int width;
  int height;
  int pitch;
  int length;  // of each margin: one before the first row, and one after the last
};

// NOLINTEND(*-enum-size)

#ifdef __cplusplus
}  // namespace blitlens::kernels
#endif

#endif
