// Addressing of pitched rows. Also compiled for the CPU.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

typedef struct {
  GLOBAL uchar* start;
  int pitch;
} Rows;

// The planes of a picture. For packed pixels, all four are the one plane.
typedef struct {
  Rows y;
  Rows u;
  Rows v;
  Rows alpha;
} Components;

DEVICE GLOBAL uchar* row_of(Rows rows, int y) {
  return rows.start + (long)y * rows.pitch;
}

// OpenCV's BORDER_REFLECT_101. Reflects repeatedly if the picture is smaller than the window.
DEVICE int reflect_101(int i, int length) {
  while ((uint)i >= (uint)length) {
    i = i < 0 ? -i : max(2 * (length - 1), 1) - i;
  }
  return i;
}

// OpenCV's BORDER_REPLICATE.
DEVICE int replicate(int i, int length) {
  return max(min(i, length - 1), 0);
}

// The two chroma samples around a luma sample, along one axis.
typedef struct {
  int before;
  int after;
  float share_of_after;
} ChromaNeighbours;

DEVICE ChromaNeighbours neighbours_of(int luma, struct ChromaAxis axis) {
  const float position = greater(to_float(luma) * axis.scale + axis.offset, 0.0f);
  const int before = to_int(position);
  const ChromaNeighbours neighbours = {min(before, axis.last), min(before + 1, axis.last),
                                       position - to_float(before)};
  return neighbours;
}

// The chroma rows around a luma row. In interlaced 4:2:0, even chroma rows belong to the top field
// and lie a quarter of the way between two of its luma rows. Odd rows belong to the bottom field,
// and lie three quarters of the way.
DEVICE ChromaNeighbours chroma_rows_of(int y, struct ChromaAxis down, int has_field_chroma) {
  if (has_field_chroma == 0) {
    return neighbours_of(y, down);
  }
  const int field = y & 1;
  const struct ChromaAxis in_field = {(down.last - field) >> 1, 0.5f,
                                      field == 0 ? -0.125f : -0.375f};
  const ChromaNeighbours rows = neighbours_of(y >> 1, in_field);
  const ChromaNeighbours in_frame = {2 * rows.before + field, 2 * rows.after + field,
                                     rows.share_of_after};
  return in_frame;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
