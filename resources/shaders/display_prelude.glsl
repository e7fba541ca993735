// GLSL's definitions for core/filters/kernels/float/display.h. The table is in uniforms, so the
// DisplayData that the functions pass on is unused.

#define DEVICE
#define DisplayData int
#define to_int int
#define to_float float
#define as_uint floatBitsToUint
#define sqrtf sqrt
#define lesser min
#define greater max

struct Pixel {
  float at[4];
};

uniform float settings[display_setting_count];
uniform sampler2D entries;  // the whole table, in rows of 1024

float saturate(float value) {
  return clamp(value, 0.0, 1.0);
}

float display_setting(DisplayData table, int index) {
  return settings[index];
}

float display_entry(DisplayData table, int index) {
  return texelFetch(entries, ivec2(index & 1023, index >> 10), 0).r;
}
