// The program is built once for each kind of target. A store clips to the picture.

#ifdef TARGET_IS_IMAGE

#define TARGET_PARAMETERS write_only image2d_t target, int width, int height
#define TARGET target, width

DEVICE void store(write_only image2d_t target, int width, int x, int y, Quad quad) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    if (x + i < width) {
      // By channel, so it is right even where the driver stores RGBA8 as BGRA.
      write_imagef(target, (int2)(x + i, y), unpack(quad.pixel[i]) * (1.0f / 255.0f));
    }
  }
}

#else

#define TARGET_PARAMETERS \
  global uchar *target, ulong target_offset, int target_pitch, int width, int height
#define TARGET target + target_offset, target_pitch, width

DEVICE void store(global uchar* target, int pitch, int width, int x, int y, Quad quad) {
  global uint* out = (global uint*)(target + (size_t)y * pitch) + x;
  if (x + quad_width <= width && (size_t)out % sizeof(uint4) == 0) {
    *(global uint4*)out = (uint4)(quad.pixel[0], quad.pixel[1], quad.pixel[2], quad.pixel[3]);
    return;
  }
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    if (x + i < width) {
      out[i] = quad.pixel[i];
    }
  }
}

#endif

#define PLANE_PARAMETERS(name) global const uchar *name, ulong name##_offset, int name##_pitch
#define ROWS(name) {name + name##_offset, name##_pitch}

// Stores `quad`, an expression in x and y, for this work-item.
#define EACH_QUAD(quad)                        \
  const int x = get_global_id(0) * quad_width; \
  const int y = get_global_id(1);              \
  if (x < width && y < height) {               \
    store(TARGET, x, y, quad);                 \
  }

kernel void convert(TARGET_PARAMETERS, PLANE_PARAMETERS(luma), PLANE_PARAMETERS(u),
                    PLANE_PARAMETERS(v), PLANE_PARAMETERS(alpha), struct Conversion conversion,
                    global const struct ToneMap* tone_map) {
  const Components components = {ROWS(luma), ROWS(u), ROWS(v), ROWS(alpha)};
  EACH_QUAD(convert_quad(components, conversion, tone_map, x, y))
}

kernel void copy(TARGET_PARAMETERS, PLANE_PARAMETERS(in)) {
  const Source source = {ROWS(in), width, height};
  EACH_QUAD(quad_at(source, x, y))
}

kernel void sobel(TARGET_PARAMETERS, PLANE_PARAMETERS(in), float gain) {
  const Source source = {ROWS(in), width, height};
  EACH_QUAD(sobel_quad(source, gain, x, y))
}

kernel void grayscale(TARGET_PARAMETERS, PLANE_PARAMETERS(in)) {
  const Source source = {ROWS(in), width, height};
  EACH_QUAD(grayscale_quad(quad_at(source, x, y)))
}

kernel void invert(TARGET_PARAMETERS, PLANE_PARAMETERS(in)) {
  const Source source = {ROWS(in), width, height};
  EACH_QUAD(invert_quad(quad_at(source, x, y)))
}

kernel void count_and_copy(TARGET_PARAMETERS, PLANE_PARAMETERS(was), PLANE_PARAMETERS(is),
                           global uint* bins) {
  local uint own[histogram_bins];
  const int first_bin = get_local_id(1) * get_local_size(0) + get_local_id(0);
  const int items = get_local_size(0) * get_local_size(1);
  for (int bin = first_bin; bin < histogram_bins; bin += items) {
    own[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const Source before = {ROWS(was), width, height};
  const Source after = {ROWS(is), width, height};
  const int x = get_global_id(0) * quad_width;
  const int top = get_global_id(1) * counted_rows;
  for (int y = top; y < min(top + counted_rows, height) && x < width; ++y) {
    const Quad quad = quad_at(after, x, y);
    count_quad(own, quad_at(before, x, y), quad, width - x);
    store(TARGET, x, y, quad);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = first_bin; bin < histogram_bins; bin += items) {
    if (own[bin] > 0) {
      add_atomically(bins + bin, own[bin]);
    }
  }
}

kernel void blur_and_transpose(TARGET_PARAMETERS, PLANE_PARAMETERS(in),
                               constant const struct BlurWeights* weights) {
  const Source source = {ROWS(in), height, width};
  const int x = get_global_id(0);
  const int y = get_global_id(1) * blur_run;
  if (x < source.width && y < source.height) {
    const Run run = blur_column(source, weights, x, y);
#pragma unroll
    for (int i = 0; i < blur_run / quad_width; ++i) {
      store(TARGET, y + i * quad_width, x, run.quad[i]);
    }
  }
}
