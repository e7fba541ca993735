// Loads and stores pixels in any Storage. Besides the prelude of ../pixels.h, a backend defines:
//
//   load_half(address), store_half(address, value)   for 16-bit floats
//   ON_CPU                                            if there are no vector types
//
// After this file, it defines `Target` and `store(target, storage, x, y, pixel)`.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

// R, G, B and alpha. Grey is repeated in R, G and B.
typedef struct {
  float at[4];
} Pixel;

typedef struct {
  Rows rows;
  struct Storage storage;
  int width;
  int height;
} Source;

DEVICE bool is_nan(float value) {
  return (as_uint(value) & 0x7fffffffu) > 0x7f800000u;
}

DEVICE bool is_finite(float value) {
  return (as_uint(value) & 0x7fffffffu) < 0x7f800000u;
}

DEVICE float luma_of_pixel(Pixel pixel) {
  return 0.299f * pixel.at[0] + 0.587f * pixel.at[1] + 0.114f * pixel.at[2];
}

// The fraction of full scale that a stored 1 stands for.
DEVICE float unit_of(int sample) {
  if (sample == unorm16) {
    return 1.0f / 65535;
  }
  return sample == unorm8 ? 1.0f / 255 : 1.0f;
}

// A sample as it is stored: an integer's code, or a float's value.
DEVICE float sample_at(Rows rows, int sample, int index, int y) {
  GLOBAL const uchar* row = row_of(rows, y);
  if (sample == unorm16) {
    return to_float(((GLOBAL const ushort*)row)[index]);
  }
  if (sample == unorm8) {
    return to_float(row[index]);
  }
  return sample == single_float ? ((GLOBAL const float*)row)[index]
                                : load_half((GLOBAL const ushort*)row + index);
}

// Clips and rounds a value in stored units to an integer sample. NaN becomes 0.
DEVICE uint code_of(float stored, struct Storage storage) {
  const int highest = (storage.sample == unorm8 ? 255 : 65535) >> storage.shift;
  const float code = stored * as_float((uint)(127 - storage.shift) << 23);
  return (uint)to_int(lesser(greater(code, 0.0f), to_float(highest)) + 0.5f) << storage.shift;
}

DEVICE void store_sample(Rows rows, struct Storage storage, int index, int y, float stored) {
  GLOBAL uchar* row = row_of(rows, y);
  if (storage.sample == unorm16) {
    ((GLOBAL ushort*)row)[index] = (ushort)code_of(stored, storage);
  } else if (storage.sample == unorm8) {
    row[index] = (uchar)code_of(stored, storage);
  } else if (storage.sample == single_float) {
    ((GLOBAL float*)row)[index] = stored;
  } else {
    store_half((GLOBAL ushort*)row + index, stored);
  }
}

DEVICE float full_scale_of(int sample) {
  if (sample == unorm16) {
    return 65535.0f;
  }
  return sample == unorm8 ? 255.0f : 1.0f;
}

DEVICE Pixel in_channel_order(Pixel pixel, struct Storage storage) {
  const Pixel swapped = {{pixel.at[2], pixel.at[1], pixel.at[0], pixel.at[3]}};
  return storage.is_blue_first != 0 ? swapped : pixel;
}

#ifndef ON_CPU
// The two words of a pixel with four 16-bit channels.
DEVICE uint2 as_halves(Pixel pixel) {
  uint codes[4];
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
    // The low bits of the float 2^23 + n are the integer n.
    codes[channel] = as_uint(fmaf(saturate(pixel.at[channel]), 65535.0f, 8388608.0f));
  }
  const uint2 words = {permute(codes[0], codes[1], 0x5410u), permute(codes[2], codes[3], 0x5410u)};
  return words;
}
#endif

DEVICE Pixel load_pixel(Rows rows, struct Storage storage, int x, int y) {
  const float unit = unit_of(storage.sample);
#ifndef ON_CPU
  if (storage.channels == 4 && storage.sample == unorm16) {
    const uint2 words = ((GLOBAL const uint2*)row_of(rows, y))[x];
    const Pixel pixel = {{to_float(words.x & 0xffffu) * unit, to_float(words.x >> 16) * unit,
                          to_float(words.y & 0xffffu) * unit, to_float(words.y >> 16) * unit}};
    return pixel;
  }
  if (storage.channels == 4 && storage.sample == single_float) {
    const float4 values = ((GLOBAL const float4*)row_of(rows, y))[x];
    const Pixel pixel = {{values.x, values.y, values.z, values.w}};
    return pixel;
  }
#endif
  const float first = sample_at(rows, storage.sample, x * storage.channels, y) * unit;
  Pixel pixel = {{first, first, first, 1.0f}};
#pragma unroll
  for (int channel = 1; channel < 4; ++channel) {
    if (channel < storage.channels) {
      pixel.at[channel] = sample_at(rows, storage.sample, x * storage.channels + channel, y) * unit;
    }
  }
  return pixel;
}

DEVICE void store_in_rows(Rows rows, struct Storage storage, int x, int y, Pixel pixel) {
#ifndef ON_CPU
  if (storage.channels == 4 && storage.sample == unorm16) {
    ((GLOBAL uint2*)row_of(rows, y))[x] = as_halves(pixel);
    return;
  }
  if (storage.channels == 4 && storage.sample == single_float) {
    const float4 values = {pixel.at[0], pixel.at[1], pixel.at[2], pixel.at[3]};
    ((GLOBAL float4*)row_of(rows, y))[x] = values;
    return;
  }
#endif
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
    if (channel < storage.channels) {
      store_sample(rows, storage, x * storage.channels + channel, y,
                   pixel.at[channel] * full_scale_of(storage.sample));
    }
  }
}

DEVICE Pixel pixel_at(Source source, int x, int y) {
  return load_pixel(source.rows, source.storage, x, y);
}

DEVICE Pixel reflected_pixel_at(Source source, int x, int y) {
  return pixel_at(source, reflect_101(x, source.width), reflect_101(y, source.height));
}

// Applies a Clipping to a filter's result for the sample `input`.
DEVICE float clipped(float result, float input, int clipping) {
  if (clipping == keeping_yuv) {
    return lesser(greater(result, lesser(input, 0.0f)), greater(input, 1.0f));
  }
  if (clipping == to_16_bits) {
    return to_float(to_int(saturate(result) * 65535.0f + 0.5f)) * unit_of(unorm16);
  }
  return result;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
