// One-dimensional filters on a line of pixels held in registers. Each reads `run_length + 2 *
// radius` pixels, and writes its `run_length` results to the start of the line.

enum { longest_line = run_length + 2 * largest_radius };

// Blurs one channel, almost entirely with multiply-adds. A level takes one instruction to unpack
// and feeds up to sixteen sums. A sum takes one instruction to shift into the top byte of
// `blurred`.
DEVICE void blur_channel(uint* blurred, const uint* line, int channel, int radius,
                         const struct Taps* taps) {
  float sums[run_length];
#pragma unroll
  for (int i = 0; i < run_length; ++i) {
    sums[i] = 0.5f;
  }
#pragma unroll
  for (int read = 0; read < run_length + 2 * radius; ++read) {
    const float level = biased_level(line[read], channel);
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      const int distance = abs(read - radius - i);
      if (distance <= radius) {
        sums[i] += level * taps->at[distance];
      }
    }
  }
#pragma unroll
  for (int i = 0; i < run_length; ++i) {
    blurred[i] = permute(blurred[i], as_uint(sums[i]), 0x5321u);
  }
}

DEVICE void blur_line(uint* line, int radius, const struct Taps* taps) {
  uint blurred[run_length] = {0};
#pragma unroll 1  // not unrolled, so that the code fits the instruction cache
  for (int channel = 0; channel < 4; ++channel) {
    blur_channel(blurred, line, channel, radius, taps);
  }
#pragma unroll
  for (int i = 0; i < run_length; ++i) {
    line[i] = blurred[i];
  }
}

// Box filter. It keeps running sums, two channels to a word, so the cost per pixel is independent
// of the window size.
DEVICE void average_line(uint* line, int radius) {
  const int size = 2 * radius + 1;
  const uint share = (1 << 24) / size;  // scales a sum so that the mean is in the top byte
  uint means[2][run_length];
#pragma unroll
  for (int which = 0; which < 2; ++which) {
    const uint spread = 0x4240u + 0x0101u * which;
    uint sums = 0;
#pragma unroll
    for (int i = 0; i < size - 1; ++i) {
      sums += permute(line[i], 0, spread);
    }
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      sums += permute(line[i + size - 1], 0, spread);
      means[which][i] =
          permute((sums & 0xffffu) * share + (1 << 23), (sums >> 16) * share + (1 << 23), 0x7030u);
      sums -= permute(line[i], 0, spread);
    }
  }
#pragma unroll
  for (int i = 0; i < run_length; ++i) {
    line[i] = join_halves(means[0][i], means[1][i]);
  }
}

// A sliding maximum. Each round at most doubles the window, so five rounds cover 32 pixels.
DEVICE void dilate_halves(uint* halves, int radius) {
  const int size = 2 * radius + 1;
#pragma unroll
  for (int round = 0; round < 5; ++round) {
    const int covered = 1 << round;
    const int step = min(covered, size - covered);
#pragma unroll
    for (int i = 0; i < run_length + 2 * radius; ++i) {
      if (step > 0 && i + step < run_length + 2 * radius) {
        halves[i] = max_halves(halves[i], halves[i + step]);
      }
    }
  }
}

// Dilates, or erodes if `flip` is all ones: the minimum is the complement of the complements'
// maximum.
DEVICE void dilate_line(uint* line, int radius, uint flip) {
  uint halves[2][longest_line];
#pragma unroll
  for (int which = 0; which < 2; ++which) {
#pragma unroll
    for (int i = 0; i < run_length + 2 * radius; ++i) {
      halves[which][i] = half_of(line[i] ^ flip, which);
    }
    dilate_halves(halves[which], radius);
  }
#pragma unroll
  for (int i = 0; i < run_length; ++i) {
    line[i] = join_halves(halves[0][i], halves[1][i]) ^ flip;
  }
}
