// The display transform, from a working pixel to the colour on the screen. docs/colour.md defines
// it. This file is also compiled as GLSL, after resources/shaders/display_prelude.glsl, so it has
// no casts, pointers or initialiser lists.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

#ifdef __cplusplus
#include "core/filters/kernels/float/display_table.h"
#endif

#ifndef GLSL
typedef GLOBAL const float* DisplayData;

DEVICE float display_setting(DisplayData table, int index) {
  return table[index];
}

DEVICE float display_entry(DisplayData table, int index) {
  return table[index];
}
#endif

DEVICE Pixel with_colour(Pixel pixel, float red, float green, float blue) {
  pixel.at[0] = red;
  pixel.at[1] = green;
  pixel.at[2] = blue;
  return pixel;
}

DEVICE float on_curve(DisplayData table, int curve, float argument) {
  float position = saturate(argument) * to_float(display_curve_steps);
  int before = to_int(position);
  int index = display_setting_count + curve * display_curve_length + before;
  float low = display_entry(table, index);
  return low + (display_entry(table, index + 1) - low) * (position - to_float(before));
}

DEVICE float weighted_sum(DisplayData table, int first_weight, Pixel light) {
  return display_setting(table, first_weight) * light.at[0] +
         display_setting(table, first_weight + 1) * light.at[1] +
         display_setting(table, first_weight + 2) * light.at[2];
}

// 0 at the display range's black and 1 at its white. The limits keep later sums finite.
DEVICE float position_in_range(DisplayData table, float value) {
  float above_low =
      value * display_setting(table, display_prescale_at) - display_setting(table, display_low_at);
  return lesser(greater(above_low * display_setting(table, display_gain_at), -1e18f), 1e18f);
}

// Luma, in a form that leaves a grey exactly as it is.
DEVICE float grey_of(Pixel pixel) {
  return pixel.at[1] + 0.299f * (pixel.at[0] - pixel.at[1]) + 0.114f * (pixel.at[2] - pixel.at[1]);
}

// The fractional part of `label` times an irrational number, which `stride` holds in 32 bits.
DEVICE float label_level(uint label, uint stride) {
  return label == 0u ? 0.0f : 0.15f + to_float((label * stride) >> 16) * (0.85f / 65536.0f);
}

// The strides are the inverse powers of the root of x^4 = x + 1. They spread any run of labels
// evenly through the colour cube.
DEVICE Pixel label_colour(Pixel position) {
  // The low bits of the float 1.5 * 2^23 + n are the integer n, up to 2^22. A larger label's own
  // bits tell it from its neighbours.
  float grey = grey_of(position);
  bool is_large = grey > 4194304.0f || grey < -4194304.0f;
  uint label = is_large ? as_uint(grey) : as_uint(grey + 12582912.0f) - 0x4b400000u;
  return with_colour(position, label_level(label, 0xd1b54a33u), label_level(label, 0xabc98389u),
                     label_level(label, 0x8cb92ba7u));
}

DEVICE Pixel through_curves(DisplayData table, Pixel pixel) {
  return with_colour(pixel, on_curve(table, 0, pixel.at[0]), on_curve(table, 1, pixel.at[1]),
                     on_curve(table, 2, pixel.at[2]));
}

// One gain for all three channels preserves hue. Above the peak, it limits the brightest to white.
DEVICE Pixel rolled_off(DisplayData table, Pixel light) {
  float luminance = weighted_sum(table, display_luminance_at, light);
  float ootf = on_curve(table, display_ootf_curve, sqrtf(sqrtf(luminance)));
  float brightest = ootf * greater(light.at[0], greater(light.at[1], light.at[2]));
  float root = sqrtf(brightest * display_setting(table, display_inverse_peak_at));
  float gain =
      ootf * lesser(on_curve(table, display_roll_off_curve, root), 1.0f / greater(brightest, 1.0f));
  return with_colour(light, light.at[0] * gain, light.at[1] * gain, light.at[2] * gain);
}

// Interpolates between the eight nodes around a position.
DEVICE Pixel through_grid(DisplayData table, Pixel position) {
  Pixel light = with_colour(position, 0.0f, 0.0f, 0.0f);
  for (int corner = 0; corner < 8; ++corner) {
    int node = 0;
    float weight = 1.0f;
    for (int axis = 0; axis < 3; ++axis) {
      float place = saturate(position.at[axis]) * to_float(display_grid_nodes - 1);
      int before = min(to_int(place), display_grid_nodes - 2);
      int side = (corner >> axis) & 1;
      node = node * display_grid_nodes + before + side;
      weight *= side == 1 ? place - to_float(before) : to_float(before + 1) - place;
    }
    for (int c = 0; c < 3; ++c) {
      light.at[c] += weight * display_entry(table, display_grid_at + 3 * node + c);
    }
  }
  return light;
}

DEVICE float encoded_channel(DisplayData table, int channel, Pixel light) {
  float in_gamut = saturate(weighted_sum(table, display_matrix_at + 3 * channel, light));
  return on_curve(table, display_encoding_curve, sqrtf(in_gamut));
}

DEVICE Pixel colour_at_position(int method, DisplayData table, Pixel position) {
  if (method == display_as_signal) {
    return with_colour(position, saturate(position.at[0]), saturate(position.at[1]),
                       saturate(position.at[2]));
  }
  if (method == display_labels) {
    return label_colour(position);
  }
  if (method == display_colormap) {
    float grey = grey_of(position);
    return through_curves(table, with_colour(position, grey, grey, grey));
  }
  Pixel light = position;
  if (method == display_through_grid) {
    light = through_grid(table, position);
  } else if (method != display_linear) {
    light = through_curves(table, position);
  }
  if (method == display_tone_mapped) {
    light = rolled_off(table, light);
  }
  return with_colour(light, encoded_channel(table, 0, light), encoded_channel(table, 1, light),
                     encoded_channel(table, 2, light));
}

DEVICE bool has_bits(Pixel value, uint bits) {
  return as_uint(value.at[0]) == bits || as_uint(value.at[1]) == bits ||
         as_uint(value.at[2]) == bits;
}

// NaN is magenta, infinity red, and negative infinity cyan. A mark is opaque.
DEVICE Pixel with_marks(Pixel shown, Pixel value) {
  bool has_nan =
      is_nan(value.at[0]) || is_nan(value.at[1]) || is_nan(value.at[2]) || is_nan(value.at[3]);
  bool is_red = has_nan || has_bits(value, 0x7f800000u);
  if (is_red || has_bits(value, 0xff800000u)) {
    shown = with_colour(shown, is_red ? 1.0f : 0.0f, is_red ? 0.0f : 1.0f,
                        has_nan || !is_red ? 1.0f : 0.0f);
    shown.at[3] = 1.0f;
  }
  return shown;
}

// `method` is the table's. GLSL gives it as a constant.
DEVICE Pixel displayed_by(int method, DisplayData table, Pixel value) {
  Pixel position =
      with_colour(value, position_in_range(table, value.at[0]),
                  position_in_range(table, value.at[1]), position_in_range(table, value.at[2]));
  position.at[3] = saturate(value.at[3]);
  return with_marks(colour_at_position(method, table, position), value);
}

DEVICE Pixel displayed(DisplayData table, Pixel value) {
  return displayed_by(to_int(display_setting(table, display_method_at)), table, value);
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
