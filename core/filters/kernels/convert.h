// YUV to RGBA, with chroma interpolated linearly from where it is sited.

typedef struct {
  Rows y;
  Rows u;
  Rows v;
  Rows alpha;
} Components;

// The two chroma samples around a luma sample, along one axis.
typedef struct {
  int before;
  int after;
  float share_of_after;
} Neighbours;

typedef struct {
  float u;
  float v;
} Chroma;

DEVICE Neighbours neighbours_of(int luma, struct ChromaAxis axis) {
  const float position = fmaxf(to_float(luma) * axis.scale + axis.offset, 0.0f);
  const int before = (int)position;
  const Neighbours neighbours = {min(before, axis.last), min(before + 1, axis.last),
                                 position - to_float(before)};
  return neighbours;
}

DEVICE float sample_at(Rows rows, int i, int y, int sample_bytes) {
  GLOBAL const uchar* row = row_of(rows, y);
  return to_float(sample_bytes == 1 ? row[i] : ((GLOBAL const ushort*)row)[i]);
}

DEVICE Chroma blend(Chroma a, Chroma b, float share_of_b) {
  const Chroma blended = {a.u + (b.u - a.u) * share_of_b, a.v + (b.v - a.v) * share_of_b};
  return blended;
}

// One column of chroma, interpolated to the height of a luma row.
DEVICE Chroma chroma_in_column(Components in, struct Conversion c, int column, Neighbours rows) {
  const int i = column * c.chroma_step;
  const Chroma above = {sample_at(in.u, i, rows.before, c.sample_bytes),
                        sample_at(in.v, i, rows.before, c.sample_bytes)};
  const Chroma below = {sample_at(in.u, i, rows.after, c.sample_bytes),
                        sample_at(in.v, i, rows.after, c.sample_bytes)};
  return blend(above, below, rows.share_of_after);
}

DEVICE float mix_channel(struct ChannelMix channel, float luma, Chroma chroma) {
  return luma * channel.y + channel.bias + chroma.u * channel.u + chroma.v * channel.v;
}

// `tone_map` is null for SDR.
DEVICE Quad convert_quad(Components in, struct Conversion c, GLOBAL const struct ToneMap* tone_map,
                         int x, int y) {
  const Neighbours rows = neighbours_of(y, c.down);
  Chroma chroma[quad_width];
  if (c.across.scale == 0.5f) {
    // 4:2:0 and 4:2:2: the four pixels share four columns, rather than fetch two each.
    const int first = x / 2;
    const Chroma a = chroma_in_column(in, c, max(first - 1, 0), rows);
    const Chroma b = chroma_in_column(in, c, first, rows);
    const Chroma d = chroma_in_column(in, c, min(first + 1, c.across.last), rows);
    const Chroma e = chroma_in_column(in, c, min(first + 2, c.across.last), rows);
    chroma[0] = blend(b, a, -c.across.offset);
    chroma[1] = blend(b, d, 0.5f + c.across.offset);
    chroma[2] = blend(d, b, -c.across.offset);
    chroma[3] = blend(d, e, 0.5f + c.across.offset);
  } else {
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      const Neighbours columns = neighbours_of(x + i, c.across);
      chroma[i] = blend(chroma_in_column(in, c, columns.before, rows),
                        chroma_in_column(in, c, columns.after, rows), columns.share_of_after);
    }
  }

  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const int column = min(x + i, c.width - 1);
    const float luma = sample_at(in.y, column, y, c.sample_bytes);
    struct Rgb levels = {mix_channel(c.red, luma, chroma[i]), mix_channel(c.green, luma, chroma[i]),
                         mix_channel(c.blue, luma, chroma[i])};
    if (tone_map) {
      levels = tone_mapped(tone_map, levels);
    }
    const uint alpha =
        c.alpha_gain > 0.0f
            ? in_low_byte(sample_at(in.alpha, column, y, c.sample_bytes) * c.alpha_gain)
            : 255u;
    quad.pixel[i] = pack(levels.r, levels.g, levels.b, alpha << 24);
  }
  return quad;
}

DEVICE void convert_tile(Target target, Components in, int height, struct Conversion c, int variant,
                         GLOBAL const struct ToneMap* tone_map, Recolouring recolouring,
                         LOCAL struct ColourStep* steps) {
  c.sample_bytes = variant & has_deep_samples ? 2 : 1;
  c.chroma_step = variant & has_paired_chroma ? 2 : 1;
  if (!(variant & has_alpha_or_hdr)) {
    c.alpha_gain = 0.0f;
    tone_map = 0;
  }
  const int x = min(quad_x(), (c.width - 1) & -quad_width);
  Quad quads[recoloured_rows];
#pragma unroll
  for (int row = 0; row < recoloured_rows; ++row) {
    quads[row] = convert_quad(in, c, tone_map, x, min(quad_y(recoloured_rows) + row, height - 1));
  }
  recolour_and_store(target, c.width, height, quads, recolouring, steps);
}
