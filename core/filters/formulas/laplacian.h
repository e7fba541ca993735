// The magnitude of cv::Laplacian with an aperture of 1.
DEVICE float laplacian_level(Place here, int channel, const float* values) {
  const float gain = values[0];
  const float neighbours = level_at(here, -1, 0, channel) + level_at(here, 1, 0, channel) +
                           level_at(here, 0, -1, channel) + level_at(here, 0, 1, channel);
  return gain * fabs(neighbours - (4.0F * level_at(here, 0, 0, channel)));
}
