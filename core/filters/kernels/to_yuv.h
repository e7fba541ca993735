// RGBA to YUV. Each work-item writes one chroma sample, and the luma samples that it covers.

// Reads a pixel, clamping coordinates outside the source to its edges.
DEVICE struct Rgb colour_at(Source source, int x, int y) {
  GLOBAL const uint* row = pixels_of(source.rows, max(min(y, source.height - 1), 0));
  const uint pixel = row[max(min(x, source.width - 1), 0)];
  const struct Rgb colour = {level_of(pixel, 0), level_of(pixel, 1), level_of(pixel, 2)};
  return colour;
}

DEVICE void store_sample(Rows rows, int i, int y, struct ComponentMix mix, struct Rgb colour,
                         struct SampleStorage storage) {
  const float value = colour.r * mix.red + colour.g * mix.green + colour.b * mix.blue + mix.bias;
  const int stored = min(to_int(value + 0.5f), storage.highest) << storage.shift;
  if (storage.bytes == 1) {
    row_of(rows, y)[i] = (uchar)stored;
  } else {
    ((GLOBAL ushort*)row_of(rows, y))[i] = (ushort)stored;
  }
}

DEVICE void to_yuv_block(Components out, Source source, struct YuvConversion c) {
  const int column = group_x() * group_width + local_x();
  const int row = group_y() * group_height + local_y();
  const int left = column * c.across.step;
  const int top = row * c.down.step;
  if (left >= c.width || top >= c.height) {
    return;
  }

  struct Rgb mean = {0.0f, 0.0f, 0.0f};
#pragma unroll
  for (int j = 0; j < footprint_length; ++j) {
#pragma unroll
    for (int i = 0; i < footprint_length; ++i) {
      const float weight = c.across.weights[i] * c.down.weights[j];
      if (weight > 0.0f) {
        const struct Rgb colour = colour_at(source, left - 1 + i, top - 1 + j);
        mean.r += weight * colour.r;
        mean.g += weight * colour.g;
        mean.b += weight * colour.b;
      }
    }
  }
  store_sample(out.u, column * c.chroma_step, row, c.u, mean, c.storage);
  store_sample(out.v, column * c.chroma_step, row, c.v, mean, c.storage);

  for (int y = top; y < min(top + c.down.step, c.height); ++y) {
    for (int x = left; x < min(left + c.across.step, c.width); ++x) {
      store_sample(out.y, x, y, c.y, colour_at(source, x, y), c.storage);
    }
  }
}
