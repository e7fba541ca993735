// Any run of per-pixel filters, as the steps that filters/recolour.cpp has boiled it down to. The
// tables are read from local memory, and the levels stay in registers from first step to last.

typedef struct {
  GLOBAL const struct ColourStep* steps;
  int count;
  Rows memory;    // of the levels that the subtracting step was last given
  int remembers;  // whether those were the frame before
} Recolouring;

typedef struct {
  int of[quad_width][3];
} Levels;

DEVICE Levels levels_in(Quad quad) {
  Levels levels;
#pragma unroll
  for (int i = 0; i < quad_width * 3; ++i) {
    levels.of[i / 3][i % 3] = permute(quad.pixel[i / 3], 0, 0x4440u + i % 3);
  }
  return levels;
}

DEVICE Quad with_levels(Quad quad, Levels levels) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    quad.pixel[i] = join(levels.of[i][0], levels.of[i][1], levels.of[i][2], quad.pixel[i]);
  }
  return quad;
}

DEVICE Levels with_saturation(Levels levels, int saturation) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const int luma = luma_of(levels.of[i][0], levels.of[i][1], levels.of[i][2]);
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
      levels.of[i][channel] = saturated(levels.of[i][channel], luma, saturation);
    }
  }
  return levels;
}

// Leaves the quad in `memory`, for the next frame.
DEVICE Levels less_remembered(Quad quad, Source memory, bool remembers, int x, int y) {
  const Levels before = levels_in(remembers ? quad_at(memory, x, y) : quad);
  store_in_rows(memory.rows, memory.width, x, y, quad);
  Levels levels = levels_in(quad);
#pragma unroll
  for (int i = 0; i < quad_width * 3; ++i) {
    levels.of[i / 3][i % 3] = abs(levels.of[i / 3][i % 3] - before.of[i / 3][i % 3]);
  }
  return levels;
}

DEVICE Levels looked_up(Levels levels, LOCAL const uchar* table) {
#pragma unroll
  for (int i = 0; i < quad_width * 3; ++i) {
    levels.of[i / 3][i % 3] = table[levels.of[i / 3][i % 3]];
  }
  return levels;
}

DEVICE void recolour_quads(Quad* quads, Source memory, Recolouring recolouring,
                           LOCAL const struct ColourStep* steps, int x, int y) {
  Levels levels[recoloured_rows];
#pragma unroll
  for (int row = 0; row < recoloured_rows; ++row) {
    levels[row] = levels_in(quads[row]);
  }
#pragma unroll 1
  for (LOCAL const struct ColourStep* step = steps; step != steps + recolouring.count; ++step) {
    const int mixing = step->mixing;
#pragma unroll
    for (int row = 0; row < recoloured_rows; ++row) {
      if (mixing == saturating) {
        levels[row] = with_saturation(levels[row], step->saturation);
      } else if (mixing == subtracting && y + row < memory.height) {
        levels[row] = less_remembered(with_levels(quads[row], levels[row]), memory,
                                      recolouring.remembers, x, y + row);
      }
      levels[row] = looked_up(levels[row], step->table);
    }
  }
#pragma unroll
  for (int row = 0; row < recoloured_rows; ++row) {
    quads[row] = with_levels(quads[row], levels[row]);
  }
}

// Every work-item of the group has to come here, also one that lies outside the picture.
DEVICE void recolour_and_store(Target target, int width, int height, Quad* quads,
                               Recolouring recolouring, LOCAL struct ColourStep* steps) {
  const int words = recolouring.count * (int)(sizeof *steps / sizeof(uint));
#pragma unroll 1
  for (int word = local_index(); word < words; word += group_items) {
    ((LOCAL uint*)steps)[word] = ((GLOBAL const uint*)recolouring.steps)[word];
  }
  wait_for_group();

  const int x = quad_x();
  const int y = quad_y(recoloured_rows);
  if (x < width && recolouring.count > 0) {
    const Source memory = {recolouring.memory, width, height};
    recolour_quads(quads, memory, recolouring, steps, x, y);
  }
#pragma unroll
  for (int row = 0; row < recoloured_rows; ++row) {
    if (x < width && y + row < height) {
      store(target, width, x, y + row, quads[row]);
    }
  }
}

DEVICE void recolour_tile(Target target, Source source, Recolouring recolouring,
                          LOCAL struct ColourStep* steps) {
  Quad quads[recoloured_rows];
#pragma unroll
  for (int row = 0; row < recoloured_rows; ++row) {
    quads[row] = quad_at(source, quad_x(), min(quad_y(recoloured_rows) + row, source.height - 1));
  }
  recolour_and_store(target, source.width, source.height, quads, recolouring, steps);
}
