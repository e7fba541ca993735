// The bodies of the float kernels on a GPU. `which` is a compile-time constant.

// How many floats and uints of local memory the kernel needs, as constant expressions.
#define LOCAL_FLOATS(which)                                                              \
  ((which) > measuring_kernel                                  ? 1                       \
   : (which) == measuring_kernel                               ? (int)measuring_floats   \
   : (which) >= median_3_kernel                                ? (int)median_tile_floats \
   : (which) == weighting_kernel || (which) == extremum_kernel ? (int)window_tile        \
                                                               : 1)
#define LOCAL_UINTS(which) ((which) == measuring_kernel ? (int)histogram_bins : 1)

// `items` is how many independent work-items there are across and down, if the kernel has such.
DEVICE void run_float_kernel(int which, Target target, int items_across, int items_down,
                             Operands in, struct FloatArguments a, GLOBAL uint* results,
                             LOCAL float* floats, LOCAL uint* uints) {
  if (which == measuring_kernel) {
    measure_rows(target, in, a, (GLOBAL struct Measurements*)results, floats, uints);
  } else if (which >= median_3_kernel) {
    median_tile(target, in.source, a.target, which == median_3_kernel ? 3 : 5, floats);
  } else if (which == blur_3_kernel || which == blur_5_kernel) {
    narrow_blur(target, in, which == blur_3_kernel ? 1 : 2);
  } else if (which >= weighting_kernel) {
    separable_tile(which, target, in, a, floats);
  } else {
    const int x = group_x() * group_width + local_x();
    const int y = group_y() * group_height + local_y();
    if (x < items_across && y < items_down) {
      run_item(which, target, in, a, x, y);
    }
  }
}

// The body of the kernels after measuring_kernel. An entry point chooses between this and the above
// by a constant, so that the compiler never sees the other one.
DEVICE void run_analysis_kernel(int which, int items_across, int items_down, Operands in,
                                struct FloatArguments a, GLOBAL uint* results) {
  const int x = group_x() * group_width + local_x();
  const int y = group_y() * group_height + local_y();
  if (x < items_across && y < items_down) {
    analyse_item(which, results, in.source, in.other, in.planes, a, x, y);
  }
}
