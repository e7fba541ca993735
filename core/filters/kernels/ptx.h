// The part of the prelude that CUDA and NVIDIA's OpenCL share.
#if defined(__CUDACC__) || NVIDIA_SM

// Converts with a float subtraction, which is faster than a conversion instruction.
DEVICE float to_float(uint sample) {
  return as_float(0x4b000000u | sample) - 8388608.0f;
}

DEVICE float approx_sqrt(float value) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

DEVICE float approx_exp2(float value) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

DEVICE uint add_byte_distances(uint a, uint b, uint sum) {
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

#endif
