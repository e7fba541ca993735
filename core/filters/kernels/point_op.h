// Applies a sequence of per-pixel filters, as the steps that core/filters/point_op.cpp has fused
// them into. The lookup tables are read from local memory, and the levels stay in registers from
// the first step to the last.

typedef struct {
  GLOBAL const struct ColourStep* steps;
  int count;
  // The history buffer: the subtracting step's input in the last run, stored as whole, aligned
  // quads. Its pitch is 0 if there is no subtracting step.
  Rows memory;
  int history_valid;  // whether `memory` holds the previous frame
} PointOpArgs;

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

DEVICE Levels distances(Levels levels, Levels others) {
#pragma unroll
  for (int i = 0; i < quad_width * 3; ++i) {
    levels.of[i / 3][i % 3] = abs(levels.of[i / 3][i % 3] - others.of[i / 3][i % 3]);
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

DEVICE Levels looked_up_by_luma(Levels levels, LOCAL const uchar* table) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const int grey = table[luma_of(levels.of[i][0], levels.of[i][1], levels.of[i][2])];
    levels.of[i][0] = levels.of[i][1] = levels.of[i][2] = grey;
  }
  return levels;
}

DEVICE Quad apply_point_op(Quad quad, PointOpArgs point_args, LOCAL const struct ColourStep* steps,
                           int x, int y) {
  Levels levels = levels_in(quad);
#pragma unroll 1
  for (LOCAL const struct ColourStep* step = steps; step != steps + point_args.count; ++step) {
    const int mixing = step->mixing;
    if (mixing == greying) {
      levels = looked_up_by_luma(levels, step->table);
      continue;
    }
    if (mixing == saturating) {
      levels = with_saturation(levels, step->saturation);
    } else if (mixing == subtracting) {
      quad = with_levels(quad, levels);
      GLOBAL const uint4* before = (GLOBAL const uint4*)(pixels_of(point_args.memory, y) + x);
      levels = distances(levels, levels_in(point_args.history_valid ? as_quad(*before) : quad));
    }
    levels = looked_up(levels, step->table);
  }
  // Store the history last: a store right after the load from the same address makes the kernel
  // four times slower.
  if (point_args.memory.pitch > 0) {
    *(GLOBAL uint4*)(pixels_of(point_args.memory, y) + x) = as_vector(quad);
  }
  return with_levels(quad, levels);
}

// Contains a barrier, so every work-item of the group must call this, even outside the picture.
DEVICE void apply_point_op_and_store(Target target, int width, int height, Quad quad,
                                     PointOpArgs point_args, LOCAL struct ColourStep* steps) {
  const int words = point_args.count * (int)(sizeof *steps / sizeof(uint));
#pragma unroll 1
  for (int word = local_index(); word < words; word += group_items) {
    ((LOCAL uint*)steps)[word] = ((GLOBAL const uint*)point_args.steps)[word];
  }
  wait_for_group();

  const int x = quad_x();
  const int y = quad_y(1);
  if (x < width && y < height) {
    store(target, width, x, y, words > 0 ? apply_point_op(quad, point_args, steps, x, y) : quad);
  }
}

DEVICE void point_op_tile(Target target, Source source, PointOpArgs point_args,
                          LOCAL struct ColourStep* steps) {
  const Quad quad = quad_at(source, quad_x(), min(quad_y(1), source.height - 1));
  apply_point_op_and_store(target, source.width, source.height, quad, point_args, steps);
}
