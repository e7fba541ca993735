// The RGBA8 Gaussian on tensor cores, for compute capability 8.0 and later.
//
// Blurring 16 pixels of a line is a product with a band matrix of weights. A warp moves down a
// strip 16 pixels wide. It blurs each block of 16 rows horizontally, keeps the last few blocks in
// registers as 16-bit floats, and blurs those vertically. The first product leaves its result in
// the lanes where the second needs it, so no shared memory is used for pixels.
//
// `Blocks` is how many blocks of 16 pixels one block's window covers: 16 + 2 * radius, rounded up.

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
DEVICE WeightFragment weights_at(int offset, const float* taps) {
  WeightFragment weights;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int distance = offset + lane_column() + i / 2 * 2 - lane_row(i % 2);
    weights.pairs[i] = pair_of_halves(taps[abs(distance)], taps[abs(distance + 1)]);
  }
  return weights;
}

DEVICE LevelFragment levels_of(Quad quad, int channel) {
  LevelFragment levels;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const uint two_channels =
        permute(quad.pixel[2 * i], quad.pixel[2 * i + 1], channel < 2 ? 0x5410u : 0x7632u);
    levels.pairs[i] = permute(two_channels, 0, channel % 2 == 0 ? 0x4240u : 0x4341u);
  }
  return levels;
}

// Loads a lane's quads of the `Blocks` blocks that start at (left, top).
template <int Blocks>
DEVICE void load_blocks(Quad (&quads)[2][Blocks], Source source, int left, int top) {
  const bool is_inside = left >= 0 && is_whole_quad(source.rows, source.width,
                                                    left + Blocks * block_side - quad_width);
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
      quads[0][block] = as_quad(*reinterpret_cast<const uint4*>(rows[0] + start));
      quads[1][block] = as_quad(*reinterpret_cast<const uint4*>(rows[1] + start));
      continue;
    }
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      const int column = reflect_101(start + i, source.width);
      quads[0][block].pixel[i] = rows[0][column];
      quads[1][block].pixel[i] = rows[1][column];
    }
  }
}

// A block after the horizontal blur. Each channel is two operands of 8 columns.
struct BlurredRows {
  LevelFragment levels[4][2];
};

template <int Blocks>
DEVICE BlurredRows blur_across(const Quad (&quads)[2][Blocks], const WeightFragment* weights) {
  BlurredRows blurred;
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      SumFragment sum{};
#pragma unroll
      for (int block = 0; block < Blocks; ++block) {
        multiply_add(sum, weights[block], levels_of(quads[half][block], channel));
      }
      blurred.levels[channel][0].pairs[half] = pair_of_halves(sum.at[0], sum.at[1]);
      blurred.levels[channel][1].pairs[half] = pair_of_halves(sum.at[2], sum.at[3]);
    }
  }
  return blurred;
}

template <int Blocks>
DEVICE void blur_down(Quad (&quads)[2], const BlurredRows* window, const WeightFragment* weights) {
#pragma unroll
  for (int columns = 0; columns < 2; ++columns) {
    SumFragment sums[4];
#pragma unroll
    for (int channel = 0; channel < 4; ++channel) {
      sums[channel] = {{rounding_bias, rounding_bias, rounding_bias, rounding_bias}};
#pragma unroll
      for (int block = 0; block < Blocks; ++block) {
        multiply_add(sums[channel], weights[block], window[block].levels[channel][columns]);
      }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const auto two = [&](int channel) {
        return permute(as_uint(sums[channel].at[i]), as_uint(sums[channel + 1].at[i]), 0x51u);
      };
      quads[i / 2].pixel[2 * columns + i % 2] = permute(two(0), two(2), 0x5410u);
    }
  }
}

// Blurs a tile of `rows` rows, with one strip for each warp. `scaled_taps` is shared memory for
// `group_items` floats.
template <int Blocks>
DEVICE void tensor_blur_tile(Target target, Source source, const Taps& taps, int rows,
                             float* scaled_taps) {
  float tap = 0.0f;
#pragma unroll  // an index that is not constant would copy the taps to local memory
  for (int distance = 0; distance <= largest_radius; ++distance) {
    tap = distance == local_index() ? taps.at[distance] : tap;
  }
  scaled_taps[local_index()] = tap * weight_scale;
  wait_for_group();

  constexpr int halo = (Blocks - 1) * block_side / 2;
  const int left = (group_x() * group_height + local_y()) * block_side;
  const int top = group_y() * rows;
  const int bottom = min(top + rows, source.height);
  if (left >= source.width) {
    return;
  }
  WeightFragment weights[Blocks];
#pragma unroll
  for (int block = 0; block < Blocks; ++block) {
    weights[block] = weights_at(block * block_side - halo, scaled_taps);
  }

  Quad loaded[2][Blocks];
  BlurredRows window[Blocks] = {};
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
    Quad blurred[2];
    blur_down<Blocks>(blurred, window, weights);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      if (y + lane_row(half) < bottom) {
        store(target, source.width, left + lane_column(), y + lane_row(half), blurred[half]);
      }
    }
  }
}
