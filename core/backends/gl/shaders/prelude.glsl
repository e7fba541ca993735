#version 430 core

// GLSL's definitions for the kernel portability layer described in filters/kernels/pixels.h. This
// file starts every compute shader as it stands. The others in this folder are a ShaderLibrary.

layout(local_size_x = 32, local_size_y = 8) in;  // group_width and group_height

#define group_x() int(gl_WorkGroupID.x)
#define group_y() int(gl_WorkGroupID.y)
#define local_x() int(gl_LocalInvocationID.x)
#define local_y() int(gl_LocalInvocationID.y)
#define wait_for_group() memoryBarrierShared(); barrier()
#define to_int int
#define to_float float
#define as_float uintBitsToFloat
#define as_uint floatBitsToUint
#define fabs abs
#define fabsf abs
#define floorf floor
#define fmin lesser_of
#define fmax greater_of
#define lesser lesser_of
#define greater greater_of
#define expf exp
#define logf log

// GLSL's min and max are undefined for NaN.
float lesser_of(float a, float b) {
  return a < b ? a : b;
}

float greater_of(float a, float b) {
  return a > b ? a : b;
}

// Unrolled loops, which keep the arrays that they index in registers. GLSL has no portable pragma
// for that.
#define FOUR_TIMES(i, body) { const int i = 0; body } { const int i = 1; body } { const int i = 2; body } { const int i = 3; body }
#define EIGHT_TIMES(i, body) FOUR_TIMES(i, body) { const int i = 4; body } { const int i = 5; body } { const int i = 6; body } { const int i = 7; body }
