// Converts 8-bit YUV to RGBA8, interpolating chroma linearly according to its siting.

typedef struct {
  float u;
  float v;
} Chroma;

DEVICE float sample_at(Rows rows, int i, int y) {
  return to_float(row_of(rows, y)[i]);
}

DEVICE Chroma blend(Chroma a, Chroma b, float share_of_b) {
  const Chroma blended = {a.u + (b.u - a.u) * share_of_b, a.v + (b.v - a.v) * share_of_b};
  return blended;
}

// Interpolates one chroma column vertically, to the position of a luma row.
DEVICE Chroma chroma_in_column(Components in, struct Conversion c, int column,
                               ChromaNeighbours rows) {
  const int i = column * c.chroma_step;
  const Chroma above = {sample_at(in.u, i, rows.before), sample_at(in.v, i, rows.before)};
  const Chroma below = {sample_at(in.u, i, rows.after), sample_at(in.v, i, rows.after)};
  return blend(above, below, rows.share_of_after);
}

DEVICE float mix_channel(struct ChannelMix channel, float luma, Chroma chroma) {
  return luma * channel.y + channel.bias + chroma.u * channel.u + chroma.v * channel.v;
}

// Converts the four pixels that start at (x, y). `is_inside` is a
// compile-time constant, which guarantees that chroma has half the horizontal resolution and that
// the quad is clear of the left and right edges. The loads of a row then need no clamping, and
// differ only by constant offsets, which cost no instructions.
DEVICE Quad convert_quad(Components in, struct Conversion c, int x, int y, bool is_inside) {
  const ChromaNeighbours rows = chroma_rows_of(y, c.down, c.has_field_chroma);
  Chroma chroma[quad_width];
  if (is_inside || c.across.scale == 0.5f) {
    // 4:2:0 and 4:2:2: the four pixels share four chroma columns, instead of fetching two each.
    Chroma columns[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int column = (x >> 1) - 1 + i;
      columns[i] =
          chroma_in_column(in, c, is_inside ? column : max(min(column, c.across.last), 0), rows);
    }
    chroma[0] = blend(columns[1], columns[0], -c.across.offset);
    chroma[1] = blend(columns[1], columns[2], 0.5f + c.across.offset);
    chroma[2] = blend(columns[2], columns[1], -c.across.offset);
    chroma[3] = blend(columns[2], columns[3], 0.5f + c.across.offset);
  } else {
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      const ChromaNeighbours columns = neighbours_of(x + i, c.across);
      chroma[i] = blend(chroma_in_column(in, c, columns.before, rows),
                        chroma_in_column(in, c, columns.after, rows), columns.share_of_after);
    }
  }

  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const int column = is_inside ? x + i : min(x + i, c.width - 1);
    const float luma = sample_at(in.y, column, y);
    const uint alpha = c.alpha_gain > 0.0f
                           ? round_to_low_byte(sample_at(in.alpha, column, y) * c.alpha_gain)
                           : 255u;
    quad.pixel[i] = pack(mix_channel(c.red, luma, chroma[i]), mix_channel(c.green, luma, chroma[i]),
                         mix_channel(c.blue, luma, chroma[i]), alpha << 24);
  }
  return quad;
}

DEVICE void convert_tile(Target target, Components in, int height, struct Conversion c, int variant,
                         PointOpArgs point_args, LOCAL struct ColourStep* steps) {
  c.chroma_step = variant & has_paired_chroma ? 2 : 1;
  if (variant & has_paired_chroma) {
    in.v.start = in.u.start + 1;
    in.v.pitch = in.u.pitch;
  }
  if (!(variant & has_alpha_samples)) {
    c.alpha_gain = 0.0f;
  }
  const int x = min(quad_x(), (c.width - 1) & -quad_width);
  const int y = min(quad_y(1), height - 1);
  const bool is_inside =
      !(variant & has_alpha_samples) && c.across.scale == 0.5f && x > 0 && x + quad_width < c.width;
  const Quad quad = is_inside ? convert_quad(in, c, x, y, true) : convert_quad(in, c, x, y, false);
  apply_point_op_and_store(target, c.width, height, quad, point_args, steps);
}
