DEVICE float gradient_length(float across, float down) {
  return sqrtf(across * across + down * down);
}

DEVICE Quad sobel_quad(Source source, float gain, int x, int y) {
  const int above = reflect_101(y - 1, source.height);
  const int below = reflect_101(y + 1, source.height);

  // The operator is separable: first down each of the six columns under the quad.
  float4 smoothed[quad_width + 2];
  float4 slope[quad_width + 2];
  float alpha[quad_width + 2];
#pragma unroll
  for (int i = 0; i < quad_width + 2; ++i) {
    const int column = reflect_101(x + i - 1, source.width);
    const float4 top = unpack(pixel_at(source, column, above));
    const float4 middle = unpack(pixel_at(source, column, y));
    const float4 bottom = unpack(pixel_at(source, column, below));
    smoothed[i] = top + middle * 2.0f + bottom;
    slope[i] = bottom - top;
    alpha[i] = middle.w;
  }

  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const float4 across = smoothed[i + 2] - smoothed[i];
    const float4 down = slope[i] + slope[i + 1] * 2.0f + slope[i + 2];
    quad.pixel[i] = pack(rgba(gain * gradient_length(across.x, down.x),
                              gain * gradient_length(across.y, down.y),
                              gain * gradient_length(across.z, down.z), alpha[i + 1]));
  }
  return quad;
}
