// Matches cv::bilateralFilter on RGB: the window is circular, and the distance between two colours
// is the sum of the channels' absolute differences. Keeps alpha.
//
// A work-item slides a quad along each row of the window, so one read serves four taps.

typedef struct {
  uint colour;  // without alpha
  float levels[3];
} Neighbour;

DEVICE Neighbour neighbour_at(GLOBAL const uint* row, int x, int width, bool is_inside) {
  const uint pixel = row[is_inside ? x : reflect_101(x, width)];
  const Neighbour neighbour = {pixel & 0xffffffu,
                               {level_of(pixel, 0), level_of(pixel, 1), level_of(pixel, 2)}};
  return neighbour;
}

// Adds one neighbour to `sums`, which holds the weighted R, G and B, and the total weight.
DEVICE void add_tap(float* sums, uint centre, Neighbour neighbour, float colour_scale,
                    float space_exponent) {
  // Sum the colour distance into the mantissa of the float 2^23, to avoid a conversion.
  const float biased = as_float(add_byte_distances(centre, neighbour.colour, 0x4b000000u));
  const float distance = fmaf(biased, colour_scale, -8388608.0f * colour_scale);
  const float weight = approx_exp2(space_exponent - distance * distance);
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    sums[channel] += weight * neighbour.levels[channel];
  }
  sums[3] += weight;
}

// Accumulates one row of the window. `is_inside` is a compile-time constant, true if the window
// cannot cross the left or right border.
DEVICE void add_row(float sums[][4], Quad centres, Source source, struct Bilateral filter, int x,
                    int y, int dy, bool is_inside) {
  GLOBAL const uint* row = pixels_of(source.rows, reflect_101(y + dy, source.height));
  const int reach = to_int(approx_sqrt(to_float(filter.radius * filter.radius - dy * dy) + 0.5f));
  const float down = to_float(abs(dy)) * filter.space_scale;
  float across = to_float(reach) * -filter.space_scale;
  Neighbour ring[quad_width];
#pragma unroll
  for (int i = 0; i < quad_width - 1; ++i) {
    ring[i] = neighbour_at(row, x - reach + i, source.width, is_inside);
  }
#pragma unroll 1
  for (int start = x - reach; start <= x + reach; start += quad_width) {
#pragma unroll
    for (int phase = 0; phase < quad_width; ++phase) {
      // The row's length is odd, so it can end only before phase 1 or 3.
      if (phase % 2 == 1 && start + phase > x + reach) {
        return;
      }
      ring[(phase + 3) % quad_width] =
          neighbour_at(row, start + phase + 3, source.width, is_inside);
      const float space_exponent = -down * down - across * across;
      across += filter.space_scale;
#pragma unroll
      for (int i = 0; i < quad_width; ++i) {
        add_tap(sums[i], centres.pixel[i] & 0xffffffu, ring[(phase + i) % quad_width],
                filter.colour_scale, space_exponent);
      }
    }
  }
}

DEVICE void bilateral_tile(Target target, Source source, struct Bilateral filter) {
  const int x = quad_x();
  const int y = quad_y(1);
  if (x >= source.width || y >= source.height) {
    return;
  }
  Quad quad = quad_at(source, x, y);
  float sums[quad_width][4] = {{0.0f}};
  // `is_inside` is uniform across the work-group, to avoid divergence.
  const int left = group_x() * group_width * quad_width;
  const bool is_inside =
      left > 0 && left + group_width * quad_width + filter.radius <= source.width;
#pragma unroll 1
  for (int dy = -filter.radius; dy <= filter.radius; ++dy) {
    if (is_inside) {
      add_row(sums, quad, source, filter, x, y, dy, true);
    } else {
      add_row(sums, quad, source, filter, x, y, dy, false);
    }
  }
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const float scale = 1.0f / sums[i][3];
    quad.pixel[i] = pack(sums[i][0] * scale, sums[i][1] * scale, sums[i][2] * scale, quad.pixel[i]);
  }
  store(target, source.width, x, y, quad);
}
