// Filters that compute each channel of a pixel from its neighbourhood. This file is compiled for
// CUDA, OpenCL, GL and the CPU. Each function returns a level from 0 to 255, and `values` holds the
// filter's parameters in the catalogue's order.

// The magnitude of cv::Laplacian with an aperture of 1.
DEVICE float laplacian_level(PixelContext here, int channel, const float* values) {
  const float gain = values[0];
  const float neighbours = level_at(here, -1, 0, channel) + level_at(here, 1, 0, channel) +
                           level_at(here, 0, -1, channel) + level_at(here, 0, 1, channel);
  return gain * fabs(neighbours - (4.0F * level_at(here, 0, 0, channel)));
}

// `stencil` is a compile-time constant after inlining, so the dispatch costs nothing.
DEVICE float stencil_level(int stencil, PixelContext here, int channel, const float* values) {
  if (stencil == laplacian_stencil) {
    return laplacian_level(here, channel, values);
  }
  return 0.0F;
}
