// Prepares the margins around a user's kernel's images, and finds out afterwards whether it wrote
// there. Each work-item takes one pixel that is outside the picture.

// Where the item's pixel is, from the start of the first margin. Negative if there is none left.
DEVICE int outside_pixel(struct Margins margins, int item) {
  if (item < margins.length) {
    return item;
  }
  if (item < 2 * margins.length) {
    return item + margins.pitch * margins.height;
  }
  const int padding = margins.pitch - margins.width;
  const int rest = item - 2 * margins.length;
  if (rest >= padding * margins.height) {
    return -1;
  }
  return margins.length + (rest / padding) * margins.pitch + margins.width + rest % padding;
}

// Differs from pixel to pixel, and has no byte of 0 or 255, which are what kernels write most.
DEVICE uint guard_value(int item) {
  return (((uint)item * 2654435761u) & 0x7e7e7e7eu) | 0x01010101u;
}

// A read outside the source gives transparent black. `wrote_outside` is never cleared.
DEVICE void guard_pixel(int step, int item, struct Margins margins, GLOBAL uint* source,
                        GLOBAL uint* target, GLOBAL int* wrote_outside) {
  const int pixel = outside_pixel(margins, item);
  if (pixel < 0) {
    return;
  }
  if (step == fill_margins) {
    source[pixel] = 0;
    target[pixel] = guard_value(item);
  } else if (target[pixel] != guard_value(item)) {
    *wrote_outside = 1;
  }
}
