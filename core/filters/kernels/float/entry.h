// The body of every float kernel on a GPU. `which` is a compile-time constant.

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
  const int x = group_x() * group_width + local_x();
  const int y = group_y() * group_height + local_y();
  const bool is_item = x < items_across && y < items_down;
  if (which > measuring_kernel) {
    if (is_item) {
      analyse_item(which, results, in.source, in.other, in.planes, a, x, y);
    }
  } else if (which == measuring_kernel) {
    measure_rows(target, in, a, (GLOBAL struct Measurements*)results, floats, uints);
  } else if (which >= median_3_kernel) {
    median_tile(target, in.source, a.target, which == median_3_kernel ? 3 : 5, floats);
  } else if (which == blur_3_kernel || which == blur_5_kernel) {
    narrow_blur(target, in, which == blur_3_kernel ? 1 : 2);
  } else if (which >= weighting_kernel) {
    separable_tile(which, target, in, a, floats);
  } else if (is_item) {
    run_item(which, target, in, a, x, y);
  }
}
