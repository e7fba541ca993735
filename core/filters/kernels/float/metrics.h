// The squared error and the SSIM of one component of two pictures, as FFmpeg's filters define them.
// SSIM's windows are 8 by 8 samples, and lie on a grid of 4 by 4 blocks, so that they overlap.
//
// FFmpeg sums a, b, a * a + b * b and a * b, which needs 64-bit integers at 16 bits. The same
// formula can be written in the means and variances of a + b and a - b. In that form floats are
// accurate enough for every depth, and equal pictures give exactly no error and an SSIM of 1.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

// Of a + b and a - b over some samples. A scatter is the sum of squared distances from the mean.
typedef struct {
  float sum_mean;
  float sum_scatter;
  float difference_mean;
  float difference_scatter;
} Moments;

typedef struct {
  Moments moments;
  float squared_error;
} ComparedBlock;

// 1 - SSIM of a window.
DEVICE float ssim_loss(Moments window, float peak) {
  // FFmpeg's constants, divided by the factors that its sums have and these moments lack.
  const float c1 = 0.01f * 0.01f / 64.0f * peak * peak;
  const float c2 = 0.03f * 0.03f * 63.0f * peak * peak;
  const float gap = window.difference_mean * window.difference_mean;
  const float in_level = gap / (0.5f * (window.sum_mean * window.sum_mean + gap) + c1);
  const float in_structure =
      window.difference_scatter / (0.5f * (window.sum_scatter + window.difference_scatter) + c2);
  return lesser(greater(in_level + in_structure - in_level * in_structure, 0.0f), 2.0f);
}

// The moments of two sets of `count` samples each.
DEVICE Moments joined_moments(Moments one, Moments other, float count) {
  const float sum_gap = other.sum_mean - one.sum_mean;
  const float difference_gap = other.difference_mean - one.difference_mean;
  const Moments both = {one.sum_mean + 0.5f * sum_gap,
                        one.sum_scatter + other.sum_scatter + 0.5f * count * sum_gap * sum_gap,
                        one.difference_mean + 0.5f * difference_gap,
                        one.difference_scatter + other.difference_scatter +
                            0.5f * count * difference_gap * difference_gap};
  return both;
}

DEVICE float compared_sample(Rows rows, struct Storage storage, struct ComparedComponent component,
                             int x, int y) {
  const float stored = sample_at(rows, storage.sample, x * storage.channels + component.channel, y);
  if (storage.sample == unorm8 || storage.sample == unorm16) {
    return floorf(stored * component.gain);
  }
  return is_finite(stored) ? stored : 0.0f;
}

// If the block reaches beyond the picture, only its squared error has a meaning.
DEVICE ComparedBlock compared_block(Rows source, Rows other, struct FloatArguments a, int left,
                                    int top) {
  // Distances from the first sample stay small where the picture is flat, whatever its level.
  float first_sum = 0.0f;
  float first_difference = 0.0f;
  float sums = 0.0f;
  float squared_sums = 0.0f;
  float differences = 0.0f;
  float squared_differences = 0.0f;
  float squared_error = 0.0f;
#if defined(NVIDIA_SM) && NVIDIA_SM == 0  // PoCL would take seconds to compile the unrolled loop
#pragma unroll 1
#else
#pragma unroll
#endif
  for (int i = 0; i < ssim_block * ssim_block; ++i) {
    const int column = left + i % ssim_block;
    const int row = top + i / ssim_block;
    const int x = min(column, a.width - 1);
    const int y = min(row, a.height - 1);
    const float one = compared_sample(source, a.source, a.comparing.source, x, y);
    const float two = compared_sample(other, a.other, a.comparing.other, x, y);
    if (i == 0) {
      first_sum = one + two;
      first_difference = one - two;
    }
    const float sum = (one + two) - first_sum;
    const float difference = (one - two) - first_difference;
    sums += sum;
    squared_sums += sum * sum;
    differences += difference;
    squared_differences += difference * difference;
    squared_error += x == column && y == row ? (one - two) * (one - two) : 0.0f;
  }
  const float share = 1.0f / 16.0f;
  const Moments moments = {first_sum + sums * share, squared_sums - sums * sums * share,
                           first_difference + differences * share,
                           squared_differences - differences * differences * share};
  const ComparedBlock block = {moments, squared_error};
  return block;
}

// A slot holds the sum of the squared errors, and then that of the windows' `ssim_loss`.
DEVICE void add_to_slot(GLOBAL uint* results, struct Comparing comparing, int item,
                        float squared_error, float loss) {
  const int first = comparing.first_word + item % comparing.slot_count * 2 * sum_words;
  add_to_sum(results, first, squared_error);
  add_to_sum(results, first + sum_words, loss);
}

// Covers a column of `compared_blocks` blocks, and the windows of which they are the top left.
DEVICE void compare_column(GLOBAL uint* results, Rows source, Rows other, struct FloatArguments a,
                           int x, int y) {
  const int left = x * ssim_block;
  float squared_error = 0.0f;
  float loss = 0.0f;
  Moments above = {0.0f, 0.0f, 0.0f, 0.0f};
#pragma unroll 1
  for (int i = 0; i <= compared_blocks; ++i) {
    const int top = (y * compared_blocks + i) * ssim_block;
    const ComparedBlock own = compared_block(source, other, a, left, top);
    const ComparedBlock right = compared_block(source, other, a, left + ssim_block, top);
    const Moments pair = joined_moments(own.moments, right.moments, 16.0f);
    squared_error += i < compared_blocks ? own.squared_error : 0.0f;
    if (i > 0 && left + 2 * ssim_block <= a.width && top + ssim_block <= a.height) {
      loss += ssim_loss(joined_moments(above, pair, 32.0f), a.comparing.peak);
    }
    above = pair;
  }
  const int items_across = (a.width + ssim_block - 1) / ssim_block;
  add_to_slot(results, a.comparing, y * items_across + x, squared_error, loss);
}

// The commonest types of sample become compile-time constants, so that a block's loads are issued
// together.
DEVICE void compare_item(GLOBAL uint* results, Rows source, Rows other, struct FloatArguments a,
                         int x, int y) {
  if (a.source.sample == unorm8 && a.other.sample == unorm8) {
    a.source.sample = a.other.sample = unorm8;
    compare_column(results, source, other, a, x, y);
  } else if (a.source.sample == unorm16 && a.other.sample == unorm16) {
    a.source.sample = a.other.sample = unorm16;
    compare_column(results, source, other, a, x, y);
  } else {
    compare_column(results, source, other, a, x, y);
  }
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
