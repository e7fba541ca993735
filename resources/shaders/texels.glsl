// Reads working textures exactly, including NaN and the infinities.

uniform sampler2D values;
uniform sampler2D other_values;
uniform bool subtracts;

// A compiler may assume that no float is NaN, and so remove a call of isnan.
bool is_nan(float value) {
  return (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
}

// Equal infinities do not differ, and nor do two NaNs.
float difference_of(float a, float b) {
  bool is_same = floatBitsToUint(a) == floatBitsToUint(b) || (is_nan(a) && is_nan(b));
  return is_same ? 0.0 : abs(a - b);
}

// A texel of `values`, or with `subtracts` its absolute difference from that of `other_values`.
vec4 texel_at(ivec2 stored) {
  vec4 a = texelFetch(values, stored, 0);
  if (!subtracts) {
    return a;
  }
  vec4 b = texelFetch(other_values, stored, 0);
  return vec4(difference_of(a.r, b.r), difference_of(a.g, b.g), difference_of(a.b, b.b),
              difference_of(a.a, b.a));
}
