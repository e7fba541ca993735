// The memory that every shader works on. GLSL has no pointers, so Rows names a buffer by its
// binding point. GL guarantees eight such points. ../shaders.hpp has the host's side.

const int source_binding = 0;
const int other_binding = 1;
const int next_binding = 2;
const int target_binding = 4;

layout(std430, binding = 0) readonly buffer SourceBuffer { uint source_words[]; };
layout(std430, binding = 1) buffer OtherBuffer { uint other_words[]; };
layout(std430, binding = 2) readonly buffer NextBuffer { uint next_words[]; };
layout(std430, binding = 3) readonly buffer TableBuffer { uint table_words[]; };
layout(std430, binding = 4) buffer TargetBuffer { uint target_words[]; };
layout(std430, binding = 5) buffer ResultBuffer { uint result_words[]; };
// The source and the target again, for 16-byte accesses.
layout(std430, binding = 0) readonly buffer WideSourceBuffer { uvec4 source_quads[]; };
layout(std430, binding = 4) writeonly buffer WideTargetBuffer { uvec4 target_quads[]; };

layout(binding = 0) writeonly uniform image2D target_texture;

struct Rows {
  int binding_point;
  int start;  // in bytes, as is the pitch
  int pitch;
};

// The first entries of `argument_words` each hold a plane's start, pitch, width and height.
Rows rows_in(int binding_point, int entry) {
  return Rows(binding_point, argument_words[entry].x, argument_words[entry].y);
}

Rows target_rows() { return rows_in(target_binding, 0); }
Rows source_rows() { return rows_in(source_binding, 1); }
Rows other_rows() { return rows_in(other_binding, 2); }
Rows next_rows() { return rows_in(next_binding, 3); }

Components source_planes() {
  return Components(rows_in(source_binding, 4), rows_in(source_binding, 5),
                    rows_in(source_binding, 6), rows_in(source_binding, 7));
}

ivec2 target_size() {
  return argument_words[0].zw;
}

bool is_in_target(ivec2 place) {
  return all(lessThan(place, target_size()));
}

int address_of(Rows rows, int byte_in_row, int y) {
  return rows.start + y * rows.pitch + byte_in_row;
}

// The word that holds the byte at `address`.
uint word_at(Rows rows, int address) {
  uint word;
  if (rows.binding_point == source_binding) {
    word = source_words[address >> 2];
  } else if (rows.binding_point == other_binding) {
    word = other_words[address >> 2];
  } else {
    word = next_words[address >> 2];
  }
  return word;
}

// A sample of 8 or 16 bits.
uint bits_at(Rows rows, int address, int bits) {
  return bitfieldExtract(word_at(rows, address), 8 * (address & 3), bits);
}

void store_word(Rows rows, int address, uint word) {
  if (rows.binding_point == other_binding) {
    other_words[address >> 2] = word;
  } else {
    target_words[address >> 2] = word;
  }
}

// Stores a sample of 8 or 16 bits. Other work-items may be storing the rest of the word, so this
// flips only its own bits, atomically.
void store_bits(Rows rows, int address, int bits, uint value) {
  int index = address >> 2;
  int shift = 8 * (address & 3);
  uint mask = ((1u << bits) - 1u) << shift;
  if (rows.binding_point == other_binding) {
    atomicXor(other_words[index], (other_words[index] ^ (value << shift)) & mask);
  } else {
    atomicXor(target_words[index], (target_words[index] ^ (value << shift)) & mask);
  }
}

int item_in_group() {
  return int(gl_LocalInvocationIndex);
}

float saturate(float value) {
  return lesser(greater(value, 0.0), 1.0);
}

// The histogram of one work-group.
shared uint group_bins[histogram_bins];

void clear_group_bins() {
  for (int bin = item_in_group(); bin < histogram_bins; bin += group_items) {
    group_bins[bin] = 0u;
  }
}

void add_group_bins_to_results() {
  for (int bin = item_in_group(); bin < histogram_bins; bin += group_items) {
    if (group_bins[bin] > 0u) {
      atomicAdd(result_words[bin], group_bins[bin]);
    }
  }
}

// Copies the target's width in 16-byte units. Each warp reads whole 128-byte lines, which is how a
// GPU reads host memory fastest.
void run_fetch() {
  int first = source_rows().start >> 4;
  int stride = int(gl_NumWorkGroups.x) * group_items;
  for (int i = group_x() * group_items + item_in_group(); i < target_size().x; i += stride) {
    target_quads[i] = source_quads[first + i];
  }
}
