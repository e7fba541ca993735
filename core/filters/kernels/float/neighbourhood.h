// The filters that compute a pixel from its neighbourhood, without sharing work. All keep alpha.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE Pixel sobel_pixel(Source source, struct FloatArguments a, int x, int y) {
  Pixel across = {{0.0f, 0.0f, 0.0f, 0.0f}};
  Pixel down = across;
#pragma unroll
  for (int along = -1; along <= 1; ++along) {
    const float weight = along == 0 ? 2.0f : 1.0f;
    across = add_weighted(across,
                          add_weighted(reflected_pixel_at(source, x + 1, y + along),
                                       reflected_pixel_at(source, x - 1, y + along), -1.0f),
                          weight);
    down = add_weighted(down,
                        add_weighted(reflected_pixel_at(source, x + along, y + 1),
                                     reflected_pixel_at(source, x + along, y - 1), -1.0f),
                        weight);
  }
  Pixel pixel = pixel_at(source, x, y);
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    const float length = sqrtf(across.at[c] * across.at[c] + down.at[c] * down.at[c]);
    pixel.at[c] = clipped(a.strength * length, 0.0f, a.clipping);
  }
  return pixel;
}

DEVICE Pixel sharpened_pixel(Source source, struct FloatArguments a, int x, int y) {
  Pixel around = reflected_pixel_at(source, x, y - 1);
  around = add_weighted(around, reflected_pixel_at(source, x - 1, y), 1.0f);
  around = add_weighted(around, reflected_pixel_at(source, x + 1, y), 1.0f);
  around = add_weighted(around, reflected_pixel_at(source, x, y + 1), 1.0f);
  Pixel pixel = pixel_at(source, x, y);
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    const float centre = pixel.at[c];
    pixel.at[c] = clipped(centre + a.strength * (4.0f * centre - around.at[c]), centre, a.clipping);
  }
  return pixel;
}

// As ../bilateral.h. A neighbour that is NaN or infinite has no weight, and such a centre is kept.
DEVICE Pixel bilateral_pixel(Source source, struct Bilateral filter, int x, int y) {
  Pixel centre = pixel_at(source, x, y);
  Pixel sum = {{0.0f, 0.0f, 0.0f, 0.0f}};
  float total = 0.0f;
  for (int dy = -filter.radius; dy <= filter.radius; ++dy) {
    const int row = reflect_101(y + dy, source.height);
    const int reach = to_int(sqrtf(to_float(filter.radius * filter.radius - dy * dy) + 0.5f));
    for (int dx = -reach; dx <= reach; ++dx) {
      const Pixel offset =
          add_weighted(pixel_at(source, reflect_101(x + dx, source.width), row), centre, -1.0f);
      const float distance = (fabsf(offset.at[0]) + fabsf(offset.at[1]) + fabsf(offset.at[2])) *
                             (255 * filter.colour_scale);
      const float weight =
          approx_exp2(-to_float(dx * dx + dy * dy) * filter.space_scale * filter.space_scale -
                      distance * distance);
      if (weight > 0.0f) {
        sum = add_weighted(sum, offset, weight);
        total += weight;
      }
    }
  }
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    centre.at[c] += total > 0.0f ? sum.at[c] / total : 0.0f;
  }
  return centre;
}

DEVICE Pixel stencil_pixel(Source source, struct FloatArguments a, int x, int y) {
  const PixelContext here = {x, y, source.width, source.height, source.rows, source.storage};
  Pixel pixel = pixel_at(source, x, y);
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    if (c < source.storage.channels) {
      pixel.at[c] = clipped(stencil_level(a.stencil, here, c, a.values.at) / 255, 0.0f, a.clipping);
    }
  }
  return pixel;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
