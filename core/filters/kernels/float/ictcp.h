// Converts between ICtCp's L'M'S' and BT.2020's R'G'B' with the same transfer function, as in
// ITU-R BT.2100.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE float linear_of(float signal, int ictcp) {
  if (ictcp == ictcp_of_hlg) {
    return signal <= 0.5f ? signal * signal / 3
                          : (expf((signal - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
  }
  const float root = powf(signal, 32.0f / 2523);
  return powf(greater(root - 0.8359375f, 0.0f) / (18.8515625f - 18.6875f * root), 16384.0f / 2610);
}

DEVICE float signal_of(float light, int ictcp) {
  if (ictcp == ictcp_of_hlg) {
    return light <= 1.0f / 12 ? sqrtf(3 * light)
                              : 0.17883277f * logf(12 * light - 0.28466892f) + 0.55991073f;
  }
  const float power = powf(light, 2610.0f / 16384);
  return powf((0.8359375f + 18.8515625f * power) / (1 + 18.6875f * power), 2523.0f / 32);
}

DEVICE Pixel from_lms(Pixel pixel, int ictcp) {
  const float l = linear_of(saturate(pixel.at[0]), ictcp);
  const float m = linear_of(saturate(pixel.at[1]), ictcp);
  const float s = linear_of(saturate(pixel.at[2]), ictcp);
  pixel.at[0] = signal_of(saturate(3.4366067f * l - 2.5064521f * m + 0.0698454f * s), ictcp);
  pixel.at[1] = signal_of(saturate(-0.7913296f * l + 1.9836005f * m - 0.1922709f * s), ictcp);
  pixel.at[2] = signal_of(saturate(-0.0259499f * l - 0.0989137f * m + 1.1248636f * s), ictcp);
  return pixel;
}

DEVICE Pixel to_lms(Pixel pixel, int ictcp) {
  if (ictcp == not_ictcp) {
    return pixel;
  }
  const float r = linear_of(saturate(pixel.at[0]), ictcp);
  const float g = linear_of(saturate(pixel.at[1]), ictcp);
  const float b = linear_of(saturate(pixel.at[2]), ictcp);
  pixel.at[0] = signal_of((1688.0f * r + 2146.0f * g + 262.0f * b) / 4096, ictcp);
  pixel.at[1] = signal_of((683.0f * r + 2951.0f * g + 462.0f * b) / 4096, ictcp);
  pixel.at[2] = signal_of((99.0f * r + 309.0f * g + 3688.0f * b) / 4096, ictcp);
  return pixel;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
