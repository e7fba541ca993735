// Also compiled for the CPU. The arithmetic is all integer, so every backend gives identical
// results.

// Bit-exact with cv::COLOR_RGB2GRAY.
DEVICE int luma_of(int red, int green, int blue) {
  return ((red * 9798) + (green * 19235) + (blue * 3735) + (1 << 14)) >> 15;
}

DEVICE int saturated(int level, int luma, int saturation) {
  const int unity = 1 << saturation_bits;
  const int base = (luma * (unity - saturation)) + (unity / 2);
  return max(min(((level * saturation) + base) >> saturation_bits, 255), 0);
}
