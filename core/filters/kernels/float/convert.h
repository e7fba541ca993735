// Reads a pixel from planes of any layout, interpolating chroma linearly according to its siting.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE float chroma_between(Rows plane, int sample, int step, ChromaNeighbours columns,
                            ChromaNeighbours rows) {
  float along_row[2];
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int y = i == 0 ? rows.before : rows.after;
    const float left = sample_at(plane, sample, columns.before * step, y);
    const float right = sample_at(plane, sample, columns.after * step, y);
    along_row[i] = left + (right - left) * columns.share_of_after;
  }
  return along_row[0] + (along_row[1] - along_row[0]) * rows.share_of_after;
}

DEVICE float mix_channel(struct ChannelMix channel, float y, float u, float v) {
  return (y * channel.y + channel.bias + u * channel.u + v * channel.v) * (1.0f / 255);
}

DEVICE Pixel mixed_pixel(struct Conversion c, float y, float u, float v) {
  const Pixel pixel = {{mix_channel(c.red, y, u, v), mix_channel(c.green, y, u, v),
                        mix_channel(c.blue, y, u, v), 1.0f}};
  return pixel;
}

// `sample` is a compile-time constant after inlining, so that all loads are issued together.
DEVICE Pixel yuv_pixel(Components in, int sample, struct FloatArguments a, int x, int y) {
  const struct Conversion c = a.to_rgb;
  ChromaNeighbours columns = neighbours_of(x, c.across);
  ChromaNeighbours rows = chroma_rows_of(y, c.down, c.has_field_chroma);
  if (a.clipping == keeping_yuv) {
    columns.before = columns.after = to_int(to_float(x) * c.across.scale);
    rows.before = rows.after = to_int(to_float(y) * c.down.scale);
  }
  return mixed_pixel(c, sample_at(in.y, sample, x, y),
                     chroma_between(in.u, sample, c.chroma_step, columns, rows),
                     chroma_between(in.v, sample, c.chroma_step, columns, rows));
}

DEVICE Pixel converted_pixel(Components in, struct FloatArguments a, int x, int y) {
  const struct PlaneLayout planes = a.planes;
  const int sample = planes.storage.sample;
  if (planes.kind == packed_pixels) {
    return in_channel_order(load_pixel(in.y, planes.storage, x, y), planes.storage);
  }
  Pixel pixel;
  if (planes.kind == yuv_planes) {
    pixel = sample == unorm8 ? yuv_pixel(in, unorm8, a, x, y) : yuv_pixel(in, unorm16, a, x, y);
    if (planes.ictcp != not_ictcp) {
      pixel = from_lms(pixel, planes.ictcp);
    }
  } else {  // for grey, all three are the one plane
    pixel.at[0] = sample_at(in.v, sample, x, y) * planes.scale + planes.lift;
    pixel.at[1] = sample_at(in.y, sample, x, y) * planes.scale + planes.lift;
    pixel.at[2] = sample_at(in.u, sample, x, y) * planes.scale + planes.lift;
  }
  pixel.at[3] = planes.has_alpha != 0
                    ? sample_at(in.alpha, sample, x, y) * (a.to_rgb.alpha_gain / 255)
                    : 1.0f;
  if (a.step_count > 0 && a.clipping == to_16_bits) {
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
      pixel.at[channel] = clipped(pixel.at[channel], 0.0f, to_16_bits);
    }
  }
  return pixel;
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
