// How the analyses add to their results. All additions are of integers, so the results do not
// depend on the order in which work-items run.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE void add_to_word(GLOBAL uint* results, int index, uint amount) {
  if (amount != 0u) {
    add_atomically(results + index, amount);
  }
}

// Adds a float that is not negative to a sum, without rounding. The sum is a fixed-point number as
// wide as the range of floats, in `sum_words` words from `first`. Word i counts units of
// 2^(16 * i - 149). Each addition is below 2^16, so a sum can take 65536 of them with no carry.
DEVICE void add_to_sum(GLOBAL uint* results, int first, float value) {
  const uint bits = as_uint(value);
  const int exponent = (int)(bits >> 23 & 255u);
  const uint mantissa = (bits & 0x7fffffu) | (exponent > 0 ? 0x800000u : 0u);
  const int lowest_bit = max(exponent - 1, 0);
  const int word = first + lowest_bit / 16;
  const int shift = lowest_bit % 16;
  add_to_word(results, word, (mantissa << shift) & 0xffffu);
  add_to_word(results, word + 1, (mantissa << shift) >> 16);
  add_to_word(results, word + 2, (mantissa >> 16) >> (16 - shift));
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
