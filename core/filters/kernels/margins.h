// Fills the guard margins around the images given to a user's kernel, and checks afterwards whether
// the kernel wrote to them. Each work-item handles one pixel outside the picture.

// The offset of a work-item's pixel from the start of the first margin. Negative for a surplus
// item.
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

// The guard pattern. It varies by pixel, and avoids the bytes 0 and 255, which kernels write most.
DEVICE uint guard_value(int item) {
  return (((uint)item * 2654435761u) & 0x7e7e7e7eu) | 0x01010101u;
}

// Fills or checks one margin pixel. The source's margins are filled with transparent black, for
// kernels that read outside the picture. `wrote_outside` is only ever set, never cleared.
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
