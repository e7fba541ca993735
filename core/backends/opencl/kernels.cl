// The kernels' entry points. Each program is built with a single entry point, for one VARIANT and
// one kind of target, because building all of them would take a minute.

#define ENTRY kernel __attribute__((reqd_work_group_size(group_width, group_height, 1))) void
#define SOURCE(name) ((Source){ROWS(name), width, height})

#define POINT_PARAMETERS \
  global const struct ColourStep *all_steps, int count, PLANE_PARAMETERS(history), int history_valid
#define POINT_ARGS ((PointOpArgs){all_steps, count, ROWS(history), history_valid})

#if defined(BUILDS_convert)

ENTRY convert(TARGET_PARAMETERS, PLANE_PARAMETERS(luma), PLANE_PARAMETERS(u), PLANE_PARAMETERS(v),
              PLANE_PARAMETERS(alpha), struct Conversion conversion, POINT_PARAMETERS) {
  local struct ColourStep steps[most_colour_steps];
  const Components components = {ROWS(luma), ROWS(u), ROWS(v), ROWS(alpha)};
  convert_tile(TARGET, components, height, conversion, VARIANT, POINT_ARGS, steps);
}

#elif defined(BUILDS_from_packed)

ENTRY from_packed(TARGET_PARAMETERS, PLANE_PARAMETERS(in), struct Packing packing,
                  POINT_PARAMETERS) {
  local struct ColourStep steps[most_colour_steps];
  from_packed_tile(TARGET, SOURCE(in), packing, POINT_ARGS, steps);
}

#elif defined(BUILDS_to_packed)

ENTRY to_packed(PLANE_PARAMETERS(in), int width, int height, PLANE_PARAMETERS(out),
                struct Packing packing) {
  to_packed_pixel((Rows)ROWS(out), SOURCE(in), packing);
}

#elif defined(BUILDS_point_op)

ENTRY point_op(TARGET_PARAMETERS, PLANE_PARAMETERS(in), POINT_PARAMETERS) {
  local struct ColourStep steps[most_colour_steps];
  point_op_tile(TARGET, SOURCE(in), POINT_ARGS, steps);
}

#elif defined(BUILDS_blur)

ENTRY blur(TARGET_PARAMETERS, PLANE_PARAMETERS(in), struct Taps taps) {
  local uint4 tile[tile_quads];
  separable_tile(TARGET, SOURCE(in), VARIANT, (LineFilter){blurring, 0, taps}, tile);
}

#elif defined(BUILDS_box)

ENTRY box(TARGET_PARAMETERS, PLANE_PARAMETERS(in)) {
  local uint4 tile[tile_quads];
  separable_tile(TARGET, SOURCE(in), VARIANT, (LineFilter){averaging}, tile);
}

#elif defined(BUILDS_morph)

ENTRY morph(TARGET_PARAMETERS, PLANE_PARAMETERS(in), uint flip) {
  local uint4 tile[tile_quads];
  separable_tile(TARGET, SOURCE(in), VARIANT, (LineFilter){dilating, flip}, tile);
}

#elif defined(BUILDS_edges)

ENTRY edges(TARGET_PARAMETERS, PLANE_PARAMETERS(in), float strength) {
  edges_tile(TARGET, SOURCE(in), VARIANT, strength);
}

#elif defined(BUILDS_median)

ENTRY median(TARGET_PARAMETERS, PLANE_PARAMETERS(in)) {
  median_tile(TARGET, SOURCE(in), VARIANT);
}

#elif defined(BUILDS_bilateral)

ENTRY bilateral(TARGET_PARAMETERS, PLANE_PARAMETERS(in), struct Bilateral filter) {
  bilateral_tile(TARGET, SOURCE(in), filter);
}

#elif defined(BUILDS_stencil)

ENTRY stencil(TARGET_PARAMETERS, PLANE_PARAMETERS(in), struct StencilValues values) {
  stencil_tile(TARGET, SOURCE(in), VARIANT, values);
}

#elif defined(BUILDS_histogram)

ENTRY histogram(TARGET_PARAMETERS, PLANE_PARAMETERS(before), PLANE_PARAMETERS(after),
                global uint* bins) {
  local uint own[histogram_bins];
  count_tile(TARGET, SOURCE(before), SOURCE(after), bins, own);
}

#endif
