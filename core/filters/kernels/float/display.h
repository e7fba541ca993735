DEVICE Pixel displayed(GLOBAL const float* table, Pixel value) {
  for (int c = 0; c < 3; ++c) {
    value.at[c] = value.at[c] * table[0] + table[1];
  }
  return value;
}
