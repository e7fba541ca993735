// How the float kernels write their target, and what they rank.

#define Ranked float
#define least fmin
#define greatest fmax

#ifdef TARGET_IS_IMAGE

// write_imagef may round to either neighbouring code, so it gets the codes that store_in_rows
// stores.
DEVICE void store(Target target, struct Storage storage, int x, int y, Pixel pixel) {
  float4 values = (float4)(pixel.at[0], pixel.at[1], pixel.at[2], pixel.at[3]);
  if (storage.sample == unorm16 && storage.channels == 4) {
    values = convert_float4(as_ushort4(as_halves(pixel))) * unit_of(unorm16);
  } else if (storage.sample == unorm16 || storage.sample == unorm8) {
    const float4 stored = values * full_scale_of(storage.sample);
    const uint4 codes = {code_of(stored.x, storage), code_of(stored.y, storage),
                         code_of(stored.z, storage), code_of(stored.w, storage)};
    values = convert_float4(codes) * unit_of(storage.sample);
  }
  write_imagef(target, (int2)(x, y), values);
}

#else

#define store store_in_rows

#endif
