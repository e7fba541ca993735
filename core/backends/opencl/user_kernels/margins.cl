// The entry point of filters/kernels/margins.h.

kernel void margins(int step, struct Margins layout, global uint* source, global uint* target,
                    global int* wrote_outside) {
  guard_pixel(step, (int)get_global_id(0), layout, source, target, wrote_outside);
}
