// How the float kernels write their target, and what they rank.

#define Ranked float
#define least fmin
#define greatest fmax

#ifdef TARGET_IS_IMAGE

DEVICE void store(Target target, struct Storage storage, int x, int y, Pixel pixel) {
  write_imagef(target, (int2)(x, y), (float4)(pixel.at[0], pixel.at[1], pixel.at[2], pixel.at[3]));
}

#else

#define store store_in_rows

#endif
