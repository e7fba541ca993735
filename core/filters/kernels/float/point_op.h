// Applies a sequence of per-pixel filters. Alpha is kept.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE float levelled(float value, float luma, struct FloatStep step, bool is_grey, int clipping) {
  if (step.saturation != 1.0f && !is_grey) {
    const float mixed = step.saturation == 0.0f ? luma : luma + (value - luma) * step.saturation;
    value = clipping == to_16_bits ? saturate(mixed) : mixed;
  }
  value = value * step.gain + step.offset;
  if (step.exponent == 1.0f) {
    return value;
  }
  return value < 0.0f ? -powf(-value, step.exponent) : powf(value, step.exponent);
}

DEVICE float thresholded(float value, struct FloatStep step, int clipping) {
  // The margin keeps an integer sample that equals the level from being rounded to above it.
  const bool is_above = value > step.level + (clipping == unclipped ? 0.0f : 0.02f / 65535);
  if (is_nan(value)) {
    return value;
  }
  switch (step.threshold_type) {
    case 0:
      return is_above ? step.maximum : 0.0f;
    case 1:
      return is_above ? 0.0f : step.maximum;
    case 2:
      return is_above ? step.level : value;
    case 3:
      return is_above ? value : 0.0f;
    default:
      return is_above ? 0.0f : value;
  }
}

// `history` holds the input of a `differencing` step for the previous frame, and gets this frame's.
DEVICE Pixel apply_steps(Pixel pixel, GLOBAL const struct FloatStep* steps, struct FloatArguments a,
                         Rows history, int x, int y) {
#pragma unroll 1
  for (int index = 0; index < a.step_count; ++index) {
    const struct FloatStep step = steps[index];
    const float luma = luma_of_pixel(pixel);
    Pixel before = pixel;
    if (step.kind == differencing) {
      if (a.history_valid != 0) {
        before = load_pixel(history, a.other, x, y);
      }
      store_in_rows(history, a.other, x, y, pixel);
    }
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
      const float value = pixel.at[channel];
      if (step.kind == inverting) {
        pixel.at[channel] = 1.0f - value;
      } else if (step.kind == thresholding) {
        pixel.at[channel] = thresholded(value, step, a.clipping);
      } else if (step.kind == differencing) {
        pixel.at[channel] =
            clipped(step.gain * fabsf(value - before.at[channel]), 0.0f, a.clipping);
      } else {
        pixel.at[channel] = clipped(levelled(value, luma, step, a.target.channels == 1, a.clipping),
                                    step.saturation == 0.0f ? luma : value, a.clipping);
      }
    }
  }
  return pixel;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
