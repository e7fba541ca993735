// The shaders that work on RGBA8 pixels as whole words.

uvec4 bytes_of(uint pixel) {
  return (uvec4(pixel) >> uvec4(0u, 8u, 16u, 24u)) & 255u;
}

uint join(uint red, uint green, uint blue, uint alpha_from) {
  return (red & 255u) | ((green & 255u) << 8) | ((blue & 255u) << 16) | (alpha_from & 0xff000000u);
}

uint rgba_at(Rows rows, int x, int y) {
  return word_at(rows, address_of(rows, 4 * x, y));
}

uint load_texel(int x, int y) {
  return rgba_at(source_rows(), x, y);
}

void store_texel(int x, int y, uint pixel) {
  if (writes_texture) {
    imageStore(target_texture, ivec2(x, y), unpackUnorm4x8(pixel));
  } else {
    store_word(target_rows(), address_of(target_rows(), 4 * x, y), pixel);
  }
}

// 32768 plus each level, as biased_level() in filters/kernels/pixels.h gives.
vec4 values_of(uint pixel) {
  return as_float((uvec4(pixel << 8, pixel, pixel >> 8, pixel >> 16) & 0xff00u) | 0x47000000u);
}

uint texel_of(vec4 biased) {
  uvec4 bits = as_uint(biased + 0.5) & 0xff00u;
  return (bits.r >> 8) | bits.g | (bits.b << 8) | (bits.a << 16);
}

vec4 extreme_of(vec4 one, vec4 other) {
  return max(one, other);
}

// Applies the ColourSteps in the table. The history is in the other buffer.
uint with_colour_steps(uint pixel, int count, int history_valid, int x, int y) {
  const int step_words = 2 + 256 / 4;
  ivec3 levels = ivec3(bytes_of(pixel).rgb);
  for (int first = 0; first < count * step_words; first += step_words) {
    int mixing = int(table_words[first]);
    int luma = luma_of(levels.r, levels.g, levels.b);
    if (mixing == greying) {
      levels = ivec3(luma);
    } else if (mixing == saturating) {
      int saturation = int(table_words[first + 1]);
      levels = ivec3(saturated(levels.r, luma, saturation), saturated(levels.g, luma, saturation),
                     saturated(levels.b, luma, saturation));
    } else if (mixing == subtracting) {
      uint now = join(uint(levels.r), uint(levels.g), uint(levels.b), pixel);
      uint before = history_valid != 0 ? rgba_at(other_rows(), x, y) : now;
      store_word(other_rows(), address_of(other_rows(), 4 * x, y), now);
      levels = abs(levels - ivec3(bytes_of(before).rgb));
    }
    ivec3 word = first + 2 + (levels >> 2);
    uvec3 entries = uvec3(table_words[word.r], table_words[word.g], table_words[word.b]);
    levels = ivec3((entries >> uvec3(8 * (levels & 3))) & 255u);
  }
  return join(uint(levels.r), uint(levels.g), uint(levels.b), pixel);
}

// Reads RGBA, BGRA, RGB or BGR, and applies per-pixel filters.
void run_point_op() {
  FloatArguments a = arguments();
  ivec2 place = ivec2(gl_GlobalInvocationID.xy);
  if (is_in_target(place)) {
    Rows rows = source_rows();
    int address = address_of(rows, a.source.channels * place.x, place.y);
    uint pixel = a.source.channels == 4
                     ? word_at(rows, address)
                     : join(bits_at(rows, address, 8), bits_at(rows, address + 1, 8),
                            bits_at(rows, address + 2, 8), 0xff000000u);
    if (a.source.is_blue_first != 0) {
      pixel = join(pixel >> 16, pixel >> 8, pixel, pixel);
    }
    store_texel(place.x, place.y,
                with_colour_steps(pixel, a.step_count, a.history_valid, place.x, place.y));
  }
}

// The work-item's four luma samples. They may be in host memory, so they are read exactly once.
uint luma_quad;
const int in_luma_quad = -1;

float sample_at(Rows rows, int i, int y) {
  uint code = rows.binding_point == in_luma_quad ? bitfieldExtract(luma_quad, 8 * (i & 3), 8)
                                                 : bits_at(rows, address_of(rows, i, y), 8);
  return float(code);
}

// Converts planes, and applies per-pixel filters. Luma is in the next buffer. The target and the
// history are whole images, whose rows are padded to whole quads.
void run_convert() {
  FloatArguments a = arguments();
  int x = quad_x();
  int y = quad_y(1);
  if (is_in_target(ivec2(x, y))) {
    int address = address_of(next_rows(), x, y);
    int shift = 8 * (address & 3);
    luma_quad = word_at(next_rows(), address);
    if (shift != 0) {
      luma_quad = (luma_quad >> shift) | (word_at(next_rows(), address + 4) << (32 - shift));
    }
    Components planes = source_planes();
    planes.y.binding_point = in_luma_quad;
    Quad quad = convert_quad(planes, a.to_rgb, x, y, false);
    uvec4 pixels = uvec4(with_colour_steps(quad.pixel[0], a.step_count, a.history_valid, x, y),
                         with_colour_steps(quad.pixel[1], a.step_count, a.history_valid, x + 1, y),
                         with_colour_steps(quad.pixel[2], a.step_count, a.history_valid, x + 2, y),
                         with_colour_steps(quad.pixel[3], a.step_count, a.history_valid, x + 3, y));
    if (writes_texture) {  // GL ignores a store outside the texture
      imageStore(target_texture, ivec2(x, y), unpackUnorm4x8(pixels.x));
      imageStore(target_texture, ivec2(x + 1, y), unpackUnorm4x8(pixels.y));
      imageStore(target_texture, ivec2(x + 2, y), unpackUnorm4x8(pixels.z));
      imageStore(target_texture, ivec2(x + 3, y), unpackUnorm4x8(pixels.w));
    } else {
      target_quads[address_of(target_rows(), 4 * x, y) >> 4] = pixels;
    }
  }
}

// Counts the source's levels and its distances from the other image, and copies it to the target.
void run_count() {
  clear_group_bins();
  wait_for_group();

  int x = group_x() * group_items + item_in_group();
  int top = group_y() * counted_rows;
  for (int y = top; y < top + counted_rows && is_in_target(ivec2(x, y)); ++y) {
    uint pixel = load_texel(x, y);
    ivec4 levels = ivec4(bytes_of(pixel));
    ivec4 changes = abs(levels - ivec4(bytes_of(rgba_at(other_rows(), x, y))));
    for (int channel = 0; channel < 3; ++channel) {
      atomicAdd(group_bins[256 * channel + levels[channel]], 1u);
      atomicAdd(group_bins[256 * 3 + changes[channel]], 1u);
    }
    store_texel(x, y, pixel);
  }
  wait_for_group();
  add_group_bins_to_results();
}
