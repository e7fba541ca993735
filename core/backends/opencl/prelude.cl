// OpenCL's definitions for the kernel portability layer described in filters/kernels/pixels.h.

// A loop can be unrolled only after its function is inlined, and Clang would warn on stderr about
// the earlier failed attempts.
#pragma clang diagnostic ignored "-Wpass-failed"

#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL global
#define LOCAL local

#define group_x() ((int)get_group_id(0))
#define group_y() ((int)get_group_id(1))
#define local_x() ((int)get_local_id(0))
#define local_y() ((int)get_local_id(1))
#define wait_for_group() barrier(CLK_LOCAL_MEM_FENCE)
#define add_atomically atomic_add
#define to_int(value) ((int)(value))
#define fmaf fma
#define sqrtf sqrt
#define fabsf fabs
#define floorf floor
#define powf pow
#define expf exp
#define logf log
#define lesser fmin
#define greater fmax
#define load_half(address) vload_half(0, (global const half*)(address))
#define store_half(address, value) vstore_half(value, 0, (global half*)(address))

// OpenCL's built-in min, max and abs stay function calls until late in the build, which is too late
// to unroll loops whose bounds use them.
#undef min
#undef max
#undef abs
#define min lesser_int
#define max greater_int
#define abs magnitude_of

DEVICE int min(int a, int b) {
  return a < b ? a : b;
}

DEVICE int max(int a, int b) {
  return a > b ? a : b;
}

DEVICE int abs(int value) {
  return value < 0 ? -value : value;
}

// NVIDIA's compiler accepts inline PTX, and does not generate these instructions by itself.
// NVIDIA_SM is the compute capability, or 0 on other devices. See also filters/kernels/ptx.h.
#if NVIDIA_SM

DEVICE float saturate(float value) {
  asm("cvt.sat.f32.f32 %0, %0;" : "+f"(value));
  return value;
}

DEVICE uint permute(uint a, uint b, uint selector) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(selector));
  return a;
}

#else

#define to_float(sample) ((float)(sample))
#define saturate(value) clamp(value, 0.0f, 1.0f)
#define approx_sqrt sqrt
#define approx_exp2 exp2

DEVICE uint permute(uint a, uint b, uint selector) {
  uint picked = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint byte = selector >> 4 * i & 7;
    picked |= ((byte < 4 ? a : b) >> 8 * (byte & 3) & 255) << 8 * i;
  }
  return picked;
}

DEVICE uint add_byte_distances(uint a, uint b, uint sum) {
  const uchar4 distances = abs_diff(as_uchar4(a), as_uchar4(b));
  return sum + distances.x + distances.y + distances.z + distances.w;
}

#endif

#if NVIDIA_SM >= 90

DEVICE uint min_halves(uint a, uint b) {
  asm("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

DEVICE uint max_halves(uint a, uint b) {
  asm("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

#else

DEVICE uint min_halves(uint a, uint b) {
  return as_uint(as_ushort2(a) < as_ushort2(b) ? as_ushort2(a) : as_ushort2(b));
}

DEVICE uint max_halves(uint a, uint b) {
  return as_uint(as_ushort2(a) < as_ushort2(b) ? as_ushort2(b) : as_ushort2(a));
}

#endif
