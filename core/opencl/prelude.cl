// OpenCL's side of the contract in filters/kernels/pixels.h.

#define DEVICE static inline
#define GLOBAL global
#define CONSTANT constant
#define LOCAL local
#define add_atomically atomic_add
#define fmaxf fmax
#define sqrtf sqrt

DEVICE float4 rgba(float r, float g, float b, float a) {
  return (float4)(r, g, b, a);
}

DEVICE float to_float(uint sample) {
  return (float)sample;
}

DEVICE int to_int(float value) {
  return (int)value;
}

DEVICE float4 unpack(uint pixel) {
  return convert_float4(as_uchar4(pixel));
}

DEVICE uint pack(float4 levels) {
  return as_uint(convert_uchar4(clamp(levels, 0.0f, 255.0f) + 0.5f));
}
