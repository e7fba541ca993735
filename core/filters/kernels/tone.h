// Tone-maps PQ and HLG to SDR with the curves from core/filters/tone_map.cpp. Also compiled for the
// CPU.

struct Rgb {
  float r;
  float g;
  float b;
};

// Used instead of fminf and fmaxf, whose NaN handling prevents vectorisation on the CPU.
DEVICE float lesser(float a, float b) {
  return a < b ? a : b;
}

DEVICE float greater(float a, float b) {
  return a > b ? a : b;
}

DEVICE float within_unit(float value) {
  return lesser(greater(value, 0.0F), 1.0F);
}

DEVICE float look_up(GLOBAL const struct Curve* curve, float argument) {
  const float position = within_unit(argument) * to_float(curve_steps);
  const int before = to_int(position);
  const float low = curve->at[before];
  return low + ((curve->at[before + 1] - low) * (position - to_float(before)));
}

DEVICE float weighted(GLOBAL const float* weights, struct Rgb light) {
  return (weights[0] * light.r) + (weights[1] * light.g) + (weights[2] * light.b);
}

DEVICE float level_in_gamut(GLOBAL const struct ToneMap* map, int row_start, struct Rgb light,
                            float gain) {
  return look_up(&map->level, sqrtf(within_unit(gain * weighted(&map->gamut[row_start], light))));
}

// Both `signal` and the result range from 0 to 255.
DEVICE struct Rgb tone_mapped(GLOBAL const struct ToneMap* map, struct Rgb signal) {
  const struct Rgb light = {look_up(&map->light, signal.r * (1 / 255.0F)),
                            look_up(&map->light, signal.g * (1 / 255.0F)),
                            look_up(&map->light, signal.b * (1 / 255.0F))};
  const float ootf = look_up(&map->ootf, sqrtf(sqrtf(weighted(&map->luminance[0], light))));
  // Using one gain for all three channels preserves hue. Above the peak, the gain limits the
  // brightest channel to white.
  const float brightest = ootf * greater(light.r, greater(light.g, light.b));
  const float gain = ootf * lesser(look_up(&map->roll_off, sqrtf(brightest * map->inverse_peak)),
                                   1 / greater(brightest, 1.0F));
  const struct Rgb levels = {level_in_gamut(map, 0, light, gain),
                             level_in_gamut(map, 3, light, gain),
                             level_in_gamut(map, 6, light, gain)};
  return levels;
}
