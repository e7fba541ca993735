// The shaders that run the kernels of filters/kernels/float/, on pixels in any Storage.

// What the kernels' pointer parameters stand for.
layout(std430, binding = 3) readonly buffer StepBuffer { FloatStep steps[]; };
const int figures_length = measure_count;
const int bins_length = 3;
const int columns_length = 5;
const int values_length = float_kernel == stencil_kernel ? most_stencil_values : 5;

// GLSL leaves these undefined for NaN and the infinities.

float sqrtf(float value) {
  return is_finite(value) ? sqrt(value) : value;
}

float powf(float base, float exponent) {
  return is_finite(base) && base != 0.0 ? pow(base, exponent) : base;
}

float approx_exp2(float value) {
  return is_finite(value) && value > -126.0 ? exp2(value) : 0.0;
}

Pixel as_pixel(vec4 values) {
  return Pixel(float[4](values.r, values.g, values.b, values.a));
}

vec4 as_vector(Pixel pixel) {
  return vec4(pixel.at[0], pixel.at[1], pixel.at[2], pixel.at[3]);
}

int bytes_in(int type) {
  return type == unorm8 ? 1 : type == single_float ? 4 : 2;
}

float sample_at(Rows rows, int type, int index, int y) {
  int address = address_of(rows, index * bytes_in(type), y);
  if (type == single_float) {
    return as_float(word_at(rows, address));
  }
  uint bits = bits_at(rows, address, 8 * bytes_in(type));
  return type == half_float ? unpackHalf2x16(bits).x : float(bits);
}

Pixel load_pixel(Rows rows, Storage storage, int x, int y) {
  int type = storage.sample_;
  int first = x * storage.channels;
  int address = address_of(rows, first * bytes_in(type), y);
  vec4 values;
  if (storage.channels == 4 && type == unorm8) {
    values = vec4((uvec4(word_at(rows, address)) >> uvec4(0u, 8u, 16u, 24u)) & 255u);
  } else if (storage.channels == 4 && type == unorm16) {
    uvec2 words = uvec2(word_at(rows, address), word_at(rows, address + 4));
    values = vec4((words.xxyy >> uvec4(0u, 16u, 0u, 16u)) & 0xffffu);
  } else {
    values = vec4(sample_at(rows, type, first, y));
    if (storage.channels >= 3) {
      values.g = sample_at(rows, type, first + 1, y);
      values.b = sample_at(rows, type, first + 2, y);
    }
    if (storage.channels == 4) {
      values.a = sample_at(rows, type, first + 3, y);
    }
  }
  values *= unit_of(type);
  values.a = storage.channels == 4 ? values.a : 1.0;
  return as_pixel(values);
}

// A pixel's samples as they are stored.
uvec4 stored_bits(Pixel pixel, Storage storage) {
  vec4 values = as_vector(pixel) * full_scale_of(storage.sample_);
  uvec4 bits = as_uint(values);
  if (storage.sample_ == half_float) {
    bits = uvec4(packHalf2x16(vec2(values.r, 0.0)));
  } else if (storage.sample_ != single_float) {
    bits = uvec4(code_of(values.r, storage), code_of(values.g, storage), code_of(values.b, storage),
                 code_of(values.a, storage));
  }
  return bits;
}

// The storage is a working format, or has one channel.
void store_in_rows(Rows rows, Storage storage, int x, int y, Pixel pixel) {
  int bytes = bytes_in(storage.sample_);
  int address = address_of(rows, x * storage.channels * bytes, y);
  uvec4 bits = stored_bits(pixel, storage);
  if (bytes == 4) {
    store_word(rows, address, bits.r);
    if (storage.channels == 4) {
      store_word(rows, address + 4, bits.g);
      store_word(rows, address + 8, bits.b);
      store_word(rows, address + 12, bits.a);
    }
  } else if (storage.channels == 1) {
    store_bits(rows, address, 8 * bytes, bits.r);
  } else if (bytes == 2) {
    store_word(rows, address, bits.r | (bits.g << 16));
    store_word(rows, address + 4, bits.b | (bits.a << 16));
  } else {
    store_word(rows, address, bits.r | (bits.g << 8) | (bits.b << 16) | (bits.a << 24));
  }
}

void store_pixel(Storage storage, int x, int y, Pixel pixel) {
  if (!writes_texture) {
    store_in_rows(target_rows(), storage, x, y, pixel);
  } else if (storage.sample_ == single_float) {
    imageStore(target_texture, ivec2(x, y), as_vector(pixel));
  } else {  // GL may round either way, so it gets whole codes
    imageStore(target_texture, ivec2(x, y),
               vec4(stored_bits(pixel, storage)) * unit_of(storage.sample_));
  }
}

Source source_of(FloatArguments a) {
  return Source(source_rows(), a.source, a.width, a.height);
}

// Runs the function that the host has named `computed`, once for each pixel of the target.
void run_per_pixel() {
  FloatArguments a = arguments();
  ivec2 place = ivec2(gl_GlobalInvocationID.xy);
  if (is_in_target(place)) {
    store_pixel(a.target, place.x, place.y, computed(a, place.x, place.y));
  }
}

Pixel compute_conversion(FloatArguments a, int x, int y) {
  return apply_steps(converted_pixel(source_planes(), a, x, y), 0, a, other_rows(), x, y);
}

Pixel compute_point_op(FloatArguments a, int x, int y) {
  return apply_steps(pixel_at(source_of(a), x, y), 0, a, other_rows(), x, y);
}

Pixel compute_sobel(FloatArguments a, int x, int y) {
  return sobel_pixel(source_of(a), a, x, y);
}

Pixel compute_sharpen(FloatArguments a, int x, int y) {
  return sharpened_pixel(source_of(a), a, x, y);
}

Pixel compute_bilateral(FloatArguments a, int x, int y) {
  return bilateral_pixel(source_of(a), a.bilateral, x, y);
}

Pixel compute_stencil(FloatArguments a, int x, int y) {
  return stencil_pixel(source_of(a), a, x, y);
}

Pixel compute_block_mean(FloatArguments a, int x, int y) {
  return block_mean(source_of(a), a.blocks, x, y);
}

Pixel compute_enlarged(FloatArguments a, int x, int y) {
  return enlarged_pixel(source_of(a), a.blocks, x, y);
}

Pixel compute_deinterlaced(FloatArguments a, int x, int y) {
  return as_pixel(vec4(deinterlaced_sample(other_rows(), source_rows(), next_rows(), a, x, y)));
}

bvec4 are_nan(vec4 values) {
  return greaterThan(as_uint(values) & 0x7fffffffu, uvec4(0x7f800000u));
}

vec4 least(vec4 one, vec4 other) {
  return min(one, other);
}

vec4 greatest(vec4 one, vec4 other) {
  return max(one, other);
}

// As in NumPy, the median of a window that holds NaN is NaN.
Pixel compute_median(FloatArguments a, int x, int y) {
  const int size = float_kernel == median_3_kernel ? 3 : 5;
  vec4 columns[5][5];
  uvec4 has_nan = uvec4(0u);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      columns[i][j] = as_vector(pixel_at(source_of(a), replicate(x + i - size / 2, a.width),
                                         replicate(y + j - size / 2, a.height)));
      has_nan |= uvec4(are_nan(columns[i][j]));
    }
    sort(columns[i], size);
  }
  vec4 median = median_of(columns, size);
  vec4 with_nan = as_float(as_uint(median) | has_nan * 0x7fc00000u);
  return as_pixel(a.source.sample_ == single_float ? with_nan : median);
}

// For separable.glsl. A Texel is a float for grey, and otherwise a vec4.

Texel load_texel(int x, int y) {
  return Texel(as_vector(load_pixel(source_rows(), source_storage(), x, y)));
}

void store_texel(int x, int y, Texel texel) {
  store_pixel(source_storage(), x, y, as_pixel(vec4(texel)));
}

vec4 values_of(Texel texel) {
  return vec4(texel);
}

Texel texel_of(vec4 values) {
  return Texel(values);
}

// The maximum, or NaN if either is NaN.
vec4 extreme_of(vec4 one, vec4 other) {
  uvec4 has_nan = uvec4(are_nan(one)) | uvec4(are_nan(other));
  return source_storage().sample_ == single_float
             ? as_float(as_uint(max(one, other)) | has_nan * 0x7fc00000u)
             : max(one, other);
}

shared float figures_of_items[group_items * measure_count];

// Writes Measurements as filters/kernels/float/measure.h does, and copies the source to the target.
void run_measure() {
  FloatArguments a = arguments();
  int item = item_in_group();
  clear_group_bins();
  wait_for_group();

  float figures[measure_count];
  for (int measure = 0; measure < measure_count; ++measure) {
    figures[measure] = initial_figure(measure);
  }
  for (int y = group_x(); y < a.height; y += measuring_groups) {
    for (int x = item; x < a.width; x += group_items) {
      Pixel pixel = pixel_at(source_of(a), x, y);
      int bins[3] = int[3](0, 0, 0);
      measure_pixel(figures, bins, load_pixel(other_rows(), a.other, x, y), pixel, a);
      for (int channel = 0; channel < 3; ++channel) {
        if (bins[channel] >= 0) {
          atomicAdd(group_bins[bins[channel]], 1u);
        }
      }
      store_pixel(a.target, x, y, pixel);
    }
  }
  for (int measure = 0; measure < measure_count; ++measure) {
    figures_of_items[item * measure_count + measure] = figures[measure];
  }
  wait_for_group();

  if (item < measure_count) {
    float figure = initial_figure(item);
    for (int i = item; i < group_items * measure_count; i += measure_count) {
      figure = merged_figure(item, figure, figures_of_items[i]);
    }
    result_words[histogram_bins + group_x() * measure_count + item] = as_uint(figure);
  }
  add_group_bins_to_results();
}

// The analyses of filters/kernels/float/analyses.h pass this along in place of their pointer.
const int results = 0;

void add_to_word(int unused_results, int index, uint amount) {
  if (amount != 0u) {
    atomicAdd(result_words[index], amount);
  }
}

void run_analysis() {
  FloatArguments a = arguments();
  ivec2 item = ivec2(gl_GlobalInvocationID.xy);
  if (is_in_target(item)) {
    analyse_item(float_kernel, results, source_of(a), other_rows(), source_planes(), a, item.x,
                 item.y);
  }
}
