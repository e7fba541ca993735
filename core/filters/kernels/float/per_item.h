// Runs the kernels in which work-items are independent. The CPU calls this in a loop.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

// What every float kernel is given, apart from its target and its arguments.
typedef struct {
  Source source;
  Rows other;
  Rows next;
  Components planes;
  GLOBAL const float* table;
} Operands;

// `which` is a compile-time constant after inlining.
DEVICE Pixel computed_pixel(int which, Operands in, struct FloatArguments a, int x, int y) {
  GLOBAL const struct FloatStep* steps = (GLOBAL const struct FloatStep*)in.table;
  switch (which) {
    case converting_kernel:
      return apply_steps(converted_pixel(in.planes, a, x, y), steps, a, in.other, x, y);
    case per_pixel_kernel:
      return apply_steps(pixel_at(in.source, x, y), steps, a, in.other, x, y);
    case display_kernel:
      return displayed(in.table, pixel_at(in.source, x, y));
    case sobel_kernel:
      return sobel_pixel(in.source, a, x, y);
    case sharpen_kernel:
      return sharpened_pixel(in.source, a, x, y);
    case bilateral_kernel:
      return bilateral_pixel(in.source, a.bilateral, x, y);
    case stencil_kernel:
      return stencil_pixel(in.source, a, x, y);
    case averaging_kernel:
      return block_mean(in.source, a.blocks, x, y);
    case enlarging_kernel:
      return enlarged_pixel(in.source, a.blocks, x, y);
    default:
      return resampled_pixel(in.source, a, (GLOBAL const struct Tap*)in.table, x, y);
  }
}

// Handles the pixel or, in a kernel that writes planes, the chroma sample at (x, y).
DEVICE void run_item(int which, Target target, Operands in, struct FloatArguments a, int x, int y) {
  if (which == to_planes_kernel) {
    write_block(in.planes, in.source, a, x, y);
  } else if (which == in_planes_kernel) {
    filter_block(in.planes, (GLOBAL const struct FloatStep*)in.table, a, x, y);
  } else if (which == deinterlacing_kernel) {
    const Pixel pixel = {{deinterlaced_sample(in.other, in.source.rows, in.next, a, x, y)}};
    store(target, a.target, x, y, pixel);
  } else {
    Pixel pixel = computed_pixel(which, in, a, x, y);
    if (which == per_pixel_kernel || which == display_kernel) {  // which may change the Storage
      const bool has_colour = a.source.channels > 1 || which == display_kernel;
      pixel = in_channel_order(pixel, a.target);
      pixel.at[0] = a.target.channels == 1 && has_colour ? luma_of_pixel(pixel) : pixel.at[0];
    }
    store(target, a.target, x, y, pixel);
  }
}

// Adds one pixel to the figures of enum Measure, and returns the bins of its R, G and B, or -1 for
// NaN. Values beyond the histogram's range fall into its first and last bins.
DEVICE void measure_pixel(float* figures, int* bins, Pixel before, Pixel after,
                          struct FloatArguments a) {
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    const float value = after.at[c];
    const float bin = lesser(greater((value - a.lowest_bin) * a.bins_per_unit, 0.0f), 255.0f);
    bins[c] = is_nan(value) ? -1 : 256 * c + to_int(bin + 0.5f);
    if (is_finite(value)) {
      figures[minimum_value + c] = lesser(figures[minimum_value + c], value);
      figures[maximum_value + c] = greater(figures[maximum_value + c], value);
      figures[value_sum + c] += value;
      figures[finite_count + c] += 1.0f;
    }
    const float change = fabsf(value - before.at[c]);
    if (is_finite(change)) {
      figures[squared_change] += change * change;
      figures[changed_count] += 1.0f;
      figures[largest_change] = greater(figures[largest_change], change);
    }
  }
}

// A Measure before any pixel has been added.
DEVICE float initial_figure(int measure) {
  if (measure < maximum_value) {
    return as_float(0x7f800000u);
  }
  return measure < value_sum ? as_float(0xff800000u) : 0.0f;
}

// Merges the values of a Measure for two sets of pixels.
DEVICE float merged_figure(int measure, float one, float other) {
  if (measure < maximum_value) {
    return lesser(one, other);
  }
  return measure < value_sum || measure == largest_change ? greater(one, other) : one + other;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
