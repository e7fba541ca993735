// Blurs RGBA8 and RGBA16 on tensor cores, for compute capability 8.0 and later.
//
// Blurring 16 pixels of a line is a product with a band matrix of weights. A warp moves down a
// strip 16 pixels wide. It blurs each block of 16 rows horizontally, keeps the last few blocks in
// registers as 16-bit floats, and blurs those vertically. The first product leaves its result in
// the lanes where the second needs it, so no shared memory is used for pixels.
//
// `Blocks` is how many blocks of 16 pixels one block's window covers: 16 + 2 * radius, rounded up.
// `Words` is the size of a pixel in 32-bit words.
//
// A 16-bit float is too coarse for RGBA16. There each sample and each weight is the sum of two,
// a high part and a low part, and a product takes three terms. Low times low is at most an eighth
// of a code, and is left out.

constexpr int block_side = 16;

// A level enters as the subnormal 16-bit float `level * 2^-24`, which needs no conversion. With the
// weights scaled by 2^15, the second product is `level * 2^6`. Added to `rounding_bias`, that puts
// the rounded level in the second byte of the float.
constexpr float weight_scale = 32768.0f;
constexpr float rounding_bias = 2097152.0f + 32.0f;

// A lane's part of a 16x16 left operand, of a 16x8 right operand and of their product. The layouts
// are those of PTX's mma.m16n8k16.
struct WeightFragment {
  uint pairs[4];
};

struct LevelFragment {
  uint pairs[2];
};

struct SumFragment {
  float at[4];
};

DEVICE void multiply_add(SumFragment& sum, WeightFragment weights, LevelFragment levels) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.at[0]), "+f"(sum.at[1]), "+f"(sum.at[2]), "+f"(sum.at[3])
      : "r"(weights.pairs[0]), "r"(weights.pairs[1]), "r"(weights.pairs[2]), "r"(weights.pairs[3]),
        "r"(levels.pairs[0]), "r"(levels.pairs[1]));
#endif
}

DEVICE uint pair_of_halves(float low, float high) {
  const __half2_raw pair = __floats2half2_rn(low, high);
  return pair.x | static_cast<uint>(pair.y) << 16;
}

// What `pair_of_halves` loses of its arguments.
DEVICE uint pair_of_remainders(float low, float high) {
  const float2 kept = __half22float2(__floats2half2_rn(low, high));
  return pair_of_halves(low - kept.x, high - kept.y);
}

// Four adjacent pixels. `word[i]` holds the ith word of each.
template <int Words>
struct FourPixels {
  Quad word[Words];
};

// The high part of the weights, and for RGBA16 the low part.
template <int Words>
struct Weights {
  WeightFragment part[Words];
};

// A block after the horizontal blur, in as many parts. Each channel is two operands of 8 columns.
template <int Words>
struct BlurredRows {
  LevelFragment part[Words][4][2];
};

// A lane holds the matrix indices 2i, 2i + 1, 2i + 8 and 2i + 9. Rows and columns of the picture
// are numbered so that these are four adjacent pixels, which one access can move.
DEVICE int lane_column() {
  return local_x() % 4 * quad_width;
}

// The block's row that a lane loads and stores. `half` is 0 or 1.
DEVICE int lane_row(int half) {
  const int index = local_x() / 4;
  return index / 2 * quad_width + 2 * half + index % 2;
}

// The weights by which the input block that starts at `offset` contributes to the block at 0.
template <int Words>
DEVICE Weights<Words> weights_at(int offset, const float* taps) {
  Weights<Words> weights;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int distance = offset + lane_column() + i / 2 * 2 - lane_row(i % 2);
    const float first = taps[abs(distance)];
    const float second = taps[abs(distance + 1)];
    weights.part[0].pairs[i] = pair_of_halves(first, second);
    if constexpr (Words == 2) {
      weights.part[1].pairs[i] = pair_of_remainders(first, second);
    }
  }
  return weights;
}

// One byte of each word, as 16-bit floats.
DEVICE LevelFragment levels_of(Quad quad, int byte) {
  LevelFragment levels;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const uint two_bytes =
        permute(quad.pixel[2 * i], quad.pixel[2 * i + 1], byte < 2 ? 0x5410u : 0x7632u);
    levels.pairs[i] = permute(two_bytes, 0, byte % 2 == 0 ? 0x4240u : 0x4341u);
  }
  return levels;
}

// Loads a lane's pixels of the `Blocks` blocks that start at (left, top).
template <int Words, int Blocks>
DEVICE void load_blocks(FourPixels<Words> (&pixels)[2][Blocks], Source source, int left, int top) {
  const bool is_inside =
      left >= 0 && is_whole_quad(source.rows, Words * source.width,
                                 Words * (left + Blocks * block_side) - quad_width);
  const int x = left + lane_column();
  const uint* rows[2];
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    rows[half] = pixels_of(source.rows, reflect_101(top + lane_row(half), source.height));
  }
#pragma unroll
  for (int block = 0; block < Blocks; ++block) {
    const int start = x + block * block_side;
    if (is_inside) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
#pragma unroll
        for (int first = 0; first < Words * quad_width; first += quad_width) {
          const Quad words =
              as_quad(*reinterpret_cast<const uint4*>(rows[half] + Words * start + first));
#pragma unroll
          for (int i = 0; i < quad_width; ++i) {
            pixels[half][block].word[i % Words].pixel[(first + i) / Words] = words.pixel[i];
          }
        }
      }
      continue;
    }
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      const int column = reflect_101(start + i, source.width);
#pragma unroll
      for (int word = 0; word < Words; ++word) {
        pixels[0][block].word[word].pixel[i] = rows[0][Words * column + word];
        pixels[1][block].word[word].pixel[i] = rows[1][Words * column + word];
      }
    }
  }
}

template <int Words>
DEVICE void store_four(Target target, int width, int x, int y, const FourPixels<Words>& pixels) {
#pragma unroll
  for (int first = 0; first < Words * quad_width; first += quad_width) {
    Quad words;
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      words.pixel[i] = pixels.word[i % Words].pixel[(first + i) / Words];
    }
    store(target, Words * width, Words * x + first, y, words);
  }
}

// Adds one part of the weights times `levels(block)`, over the window.
template <int Words, int Blocks, class Levels>
DEVICE void add_products(SumFragment& sum, const Weights<Words> (&weights)[Blocks], int part,
                         const Levels& levels) {
#pragma unroll
  for (int block = 0; block < Blocks; ++block) {
    multiply_add(sum, weights[block].part[part], levels(block));
  }
}

// Here and in `blur_down` the small terms come first, because tensor cores truncate each addition.
template <int Words, int Blocks>
DEVICE BlurredRows<Words> blur_across(const FourPixels<Words> (&pixels)[2][Blocks],
                                      const Weights<Words> (&weights)[Blocks]) {
  BlurredRows<Words> blurred;
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const auto byte_of_pixel = [&](int byte) {
        return [&, byte](int block) {
          return levels_of(pixels[half][block].word[byte / 4], byte % 4);
        };
      };
      const auto high = byte_of_pixel(Words * channel + Words - 1);
      SumFragment sum{};
      if constexpr (Words == 2) {
        add_products(sum, weights, 0, byte_of_pixel(2 * channel));
#pragma unroll
        for (float& low : sum.at) {
          low *= 1.0f / 256;
        }
        add_products(sum, weights, 1, high);
      }
      add_products(sum, weights, 0, high);
#pragma unroll
      for (int columns = 0; columns < 2; ++columns) {
        const float first = sum.at[2 * columns];
        const float second = sum.at[2 * columns + 1];
        blurred.part[0][channel][columns].pairs[half] = pair_of_halves(first, second);
        if constexpr (Words == 2) {
          blurred.part[1][channel][columns].pairs[half] = pair_of_remainders(first, second);
        }
      }
    }
  }
  return blurred;
}

template <int Words, int Blocks>
DEVICE void blur_down(FourPixels<Words> (&pixels)[2], const BlurredRows<Words> (&window)[Blocks],
                      const Weights<Words> (&weights)[Blocks]) {
#pragma unroll
  for (int columns = 0; columns < 2; ++columns) {
    SumFragment sums[4] = {};
#pragma unroll
    for (int channel = 0; channel < 4; ++channel) {
      const auto part = [&](int index) {
        return [&, index](int block) { return window[block].part[index][channel][columns]; };
      };
      if constexpr (Words == 2) {
        add_products(sums[channel], weights, 0, part(1));
        add_products(sums[channel], weights, 1, part(0));
      } else {
        sums[channel] = {{rounding_bias, rounding_bias, rounding_bias, rounding_bias}};
      }
      add_products(sums[channel], weights, 0, part(0));
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      FourPixels<Words>& row = pixels[i / 2];
      const int column = 2 * columns + i % 2;
      if constexpr (Words == 2) {
        // A sum is a quarter of the code, and the low bits of the float 2^23 + n are the integer n.
        const auto code = [&](int channel) {
          return as_uint(fmaf(sums[channel].at[i], 4.0f, 8388608.0f));
        };
        row.word[0].pixel[column] = permute(code(0), code(1), 0x5410u);
        row.word[1].pixel[column] = permute(code(2), code(3), 0x5410u);
      } else {
        const auto two = [&](int channel) {
          return permute(as_uint(sums[channel].at[i]), as_uint(sums[channel + 1].at[i]), 0x51u);
        };
        row.word[0].pixel[column] = permute(two(0), two(2), 0x5410u);
      }
    }
  }
}

// Blurs a tile of `rows` rows, with one strip for each warp. `tap` is the weight at the distance
// `local_index()` from the centre. `scaled_taps` is shared memory for `group_items` floats.
template <int Words, int Blocks>
DEVICE void tensor_blur_tile(Target target, Source source, float tap, int rows,
                             float* scaled_taps) {
  scaled_taps[local_index()] = tap * weight_scale;
  wait_for_group();

  constexpr int halo = (Blocks - 1) * block_side / 2;
  const int left = (group_x() * group_height + local_y()) * block_side;
  const int top = group_y() * rows;
  const int bottom = min(top + rows, source.height);
  if (left >= source.width) {
    return;
  }
  Weights<Words> weights[Blocks];
#pragma unroll
  for (int block = 0; block < Blocks; ++block) {
    weights[block] = weights_at<Words>(block * block_side - halo, scaled_taps);
  }

  FourPixels<Words> loaded[2][Blocks];
  BlurredRows<Words> window[Blocks] = {};
  load_blocks(loaded, source, left - halo, top - halo);
  // `y` is the block whose window ends with the loaded rows. The first steps only fill the window.
  for (int y = top - 2 * halo; y < bottom; y += block_side) {
#pragma unroll
    for (int block = 0; block < Blocks - 1; ++block) {
      window[block] = window[block + 1];
    }
    window[Blocks - 1] = blur_across(loaded, weights);
    if (y + block_side < bottom) {
      load_blocks(loaded, source, left - halo, y + halo + block_side);
    }
    if (y < top) {
      continue;
    }
    FourPixels<Words> blurred[2];
    blur_down(blurred, window, weights);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      if (y + lane_row(half) < bottom) {
        store_four(target, source.width, left + lane_column(), y + lane_row(half), blurred[half]);
      }
    }
  }
}
