// A stencil filter's access to the picture, in levels from 0 to 255 as in ../pixel_context.h.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

typedef struct {
  int x;
  int y;
  int width;
  int height;
  Rows rows;
  struct Storage storage;
} PixelContext;

DEVICE float level_at(PixelContext here, int right, int down, int channel) {
  const int channels = here.storage.channels;
  const int index = reflect_101(here.x + right, here.width) * channels + min(channel, channels - 1);
  return sample_at(here.rows, here.storage.sample, index, reflect_101(here.y + down, here.height)) *
         (255 * unit_of(here.storage.sample));
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
