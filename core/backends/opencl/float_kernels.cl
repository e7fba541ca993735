// The float kernels' entry point. Each program is built for one FloatKernel, which is its VARIANT.

kernel __attribute__((reqd_work_group_size(group_width, group_height, 1))) void run(
    TARGET_PARAMETERS, int items_across, int items_down, PLANE_PARAMETERS(source),
    PLANE_PARAMETERS(other), PLANE_PARAMETERS(next), PLANE_PARAMETERS(luma), PLANE_PARAMETERS(u),
    PLANE_PARAMETERS(v), PLANE_PARAMETERS(alpha), global const float* table,
    struct FloatArguments arguments, global uint* results) {
  local float floats[LOCAL_FLOATS(VARIANT)];
  local uint uints[LOCAL_UINTS(VARIANT)];
  const Operands in = {{ROWS(source), arguments.source, arguments.width, arguments.height},
                       ROWS(other),
                       ROWS(next),
                       {ROWS(luma), ROWS(u), ROWS(v), ROWS(alpha)},
                       table};
  if (VARIANT > measuring_kernel) {
    run_analysis_kernel(VARIANT, items_across, items_down, in, arguments, results);
  } else {
    run_float_kernel(VARIANT, TARGET, items_across, items_down, in, arguments, results, floats,
                     uints);
  }
}
