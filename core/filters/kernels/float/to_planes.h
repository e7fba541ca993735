// Writes planes of any layout. Each call handles one chroma sample, and the luma samples that it
// covers.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE void store_code(Rows rows, struct FloatArguments a, int index, int y, float code) {
  const struct Storage storage = a.planes.storage;
  const bool is_integer = storage.sample == unorm8 || storage.sample == unorm16;
  const float limited = lesser(greater(code, 0.0f), to_float(a.to_yuv.storage.highest));
  store_sample(rows, storage, index, y, is_integer ? limited * to_float(1 << storage.shift) : code);
}

DEVICE float component_of(Pixel pixel, struct ComponentMix mix) {
  return (pixel.at[0] * mix.red + pixel.at[1] * mix.green + pixel.at[2] * mix.blue) * 255 +
         mix.bias;
}

DEVICE Pixel add_weighted(Pixel sum, Pixel pixel, float weight) {
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
    sum.at[channel] += weight * pixel.at[channel];
  }
  return sum;
}

// A target that is larger than the source repeats the source's last column and row.
DEVICE Pixel replicated_pixel_at(Source source, int x, int y) {
  return pixel_at(source, replicate(x, source.width), replicate(y, source.height));
}

// The mean colour around a chroma sample's site.
DEVICE Pixel colour_of_block(Source source, struct YuvConversion c, int column, int row) {
  // In interlaced 4:2:0, a chroma row is the mean of two rows of its own field.
  const int top = c.has_field_chroma != 0 ? 2 * row - (row & 1) : row * c.down.step;
  const int row_step = c.has_field_chroma != 0 ? 2 : 1;
  // The footprint begins one pixel before the block, unless the block fills it.
  const int left = column * c.across.step - (c.across.step < footprint_length ? 1 : 0);
  const int rows_above = c.down.step < footprint_length ? 1 : 0;
  Pixel mean = {{0.0f, 0.0f, 0.0f, 0.0f}};
#pragma unroll
  for (int j = 0; j < footprint_length; ++j) {
#pragma unroll
    for (int i = 0; i < footprint_length; ++i) {
      const float weight = c.across.weights[i] * c.down.weights[j];
      if (weight > 0.0f) {
        const int y = top + (j - rows_above) * row_step;
        const int in_picture = y < source.height ? y : y - row_step;
        mean = add_weighted(mean, replicated_pixel_at(source, left + i, in_picture), weight);
      }
    }
  }
  return mean;
}

// Whether a chroma row covers any of the rows that are written.
DEVICE bool covers_written_row(struct YuvConversion c, struct Bounds written, int row) {
  if (c.has_field_chroma == 0) {
    return row * c.down.step < written.bottom && (row + 1) * c.down.step > written.top;
  }
  const int first = 2 * row - (row & 1);
  const int covered = first >= written.top ? first : first + 2;
  return covered >= written.top && covered < written.bottom;
}

DEVICE void write_block(Components out, Source source, struct FloatArguments a, int column,
                        int row) {
  const struct YuvConversion c = a.to_yuv;
  const struct PlaneLayout planes = a.planes;
  const int left = max(column * c.across.step, a.written.left);
  const int right = min((column + 1) * c.across.step, a.written.right);
  const int bottom = min((row + 1) * c.down.step, a.written.bottom);
  if (planes.kind == yuv_planes && left < right && covers_written_row(c, a.written, row)) {
    const Pixel mean = to_lms(colour_of_block(source, c, column, row), planes.ictcp);
    store_code(out.u, a, column * c.chroma_step, row, component_of(mean, c.u));
    store_code(out.v, a, column * c.chroma_step, row, component_of(mean, c.v));
  }
  for (int y = max(row * c.down.step, a.written.top); y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const Pixel pixel = replicated_pixel_at(source, x, y);
      if (planes.kind == yuv_planes) {
        store_code(out.y, a, x, y, component_of(to_lms(pixel, planes.ictcp), c.y));
      } else {
        const bool takes_luma = planes.kind == grey_plane && source.storage.channels > 1;
        const float first = takes_luma ? luma_of_pixel(pixel) : pixel.at[1];
        store_code(out.y, a, x, y, first * planes.scale + planes.lift);
      }
      if (planes.kind == gbr_planes) {
        store_code(out.u, a, x, y, pixel.at[2] * planes.scale + planes.lift);
        store_code(out.v, a, x, y, pixel.at[0] * planes.scale + planes.lift);
      }
      if (planes.has_alpha != 0) {
        store_code(out.alpha, a, x, y, pixel.at[3] * to_float(c.storage.highest));
      }
    }
  }
}

// Applies per-pixel filters to YUV planes in place. RGB exists only in registers.
DEVICE void filter_block(Components planes, GLOBAL const struct FloatStep* steps,
                         struct FloatArguments a, int column, int row) {
  const struct YuvConversion c = a.to_yuv;
  const int sample = a.planes.storage.sample;
  const float u = sample_at(planes.u, sample, column * c.chroma_step, row);
  const float v = sample_at(planes.v, sample, column * c.chroma_step, row);
  const int right = min((column + 1) * c.across.step, c.width);
  const int bottom = min((row + 1) * c.down.step, c.height);
  const float share =
      1.0f / to_float((right - column * c.across.step) * (bottom - row * c.down.step));
  Pixel mean = {{0.0f, 0.0f, 0.0f, 0.0f}};
  for (int y = row * c.down.step; y < bottom; ++y) {
    for (int x = column * c.across.step; x < right; ++x) {
      const Pixel pixel = apply_steps(
          mixed_pixel(a.to_rgb, sample_at(planes.y, sample, x, y), u, v), steps, a, planes.y, x, y);
      store_code(planes.y, a, x, y, component_of(pixel, c.y));
      mean = add_weighted(mean, pixel, share);
    }
  }
  store_code(planes.u, a, column * c.chroma_step, row, component_of(mean, c.u));
  store_code(planes.v, a, column * c.chroma_step, row, component_of(mean, c.v));
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
