// The arithmetic of filters/kernels/convert.h, arranged as loops over a row that the compiler
// vectorises.
#include "core/backends/cpu/convert.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/packed.hpp"
#include "core/backends/cpu/point_op.hpp"
#include "core/backends/cpu/vectorised.hpp"
#include "core/filters/conversion.hpp"
#include "core/filters/tone_map.hpp"

namespace blitlens::cpu {
namespace {

using kernels::ChannelMix;
using kernels::ChromaAxis;
using kernels::Conversion;
using kernels::Curve;
using kernels::curve_steps;
using kernels::ToneMap;

// The definitions that tone.h needs, from the kernel portability layer described in pixels.h.
#define DEVICE inline
#define GLOBAL

float to_float(int value) {
  return static_cast<float>(value);
}

int to_int(float value) {
  return static_cast<int>(value);
}

#include "core/filters/kernels/tone.h"

struct Neighbours {
  int before;
  int after;
  float share_of_after;
};

Neighbours neighbours_of(int luma, const ChromaAxis& axis) {
  const float position = std::max((static_cast<float>(luma) * axis.scale) + axis.offset, 0.0F);
  const int before = static_cast<int>(position);
  return {std::min(before, axis.last), std::min(before + 1, axis.last),
          position - static_cast<float>(before)};
}

float blend(float a, float b, float share_of_b) {
  return a + ((b - a) * share_of_b);
}

template <class Sample>
const Sample* samples(const Plane<HostAddress>& plane, int y) {
  return reinterpret_cast<const Sample*>(plane.row(y));
}

/// One chroma component (U or V), interpolated to every pixel of a luma row.
class ChromaRow {
 public:
  void resize(const Conversion& c) {
    columns_.resize(c.across.last + 3);
    pixels_.resize(c.width + 1);
  }

  template <class Sample, std::ptrdiff_t Step>
  const float* interpolate(const Plane<HostAddress>& plane, const Conversion& c, int y) {
    const Neighbours rows = neighbours_of(y, c.down);
    const auto* above = samples<Sample>(plane, rows.before);
    const auto* below = samples<Sample>(plane, rows.after);
    const std::ptrdiff_t count = c.across.last + 1;
    float* column = &columns_[1];  // leaves one spare element at each end
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      column[i] = blend(above[i * Step], below[i * Step], rows.share_of_after);
    }
    if (c.across.scale == 1) {
      return column;
    }

    float* pixel = pixels_.data();
    if (c.across.scale == 0.5F) {
      column[-1] = column[0];
      column[count] = column[count - 1];
      const float offset = c.across.offset;
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        pixel[2 * i] = blend(column[i], column[i - 1], -offset);
        pixel[(2 * i) + 1] = blend(column[i], column[i + 1], 0.5F + offset);
      }
    } else {
      for (int x = 0; x < c.width; ++x) {
        const Neighbours around = neighbours_of(x, c.across);
        pixel[x] = blend(column[around.before], column[around.after], around.share_of_after);
      }
    }
    return pixel;
  }

 private:
  std::vector<float> columns_;
  std::vector<float> pixels_;
};

float mixed(const ChannelMix& channel, float y, float u, float v) {
  return (y * channel.y) + channel.bias + (u * channel.u) + (v * channel.v);
}

std::uint32_t rounded(float level) {
  const float rounded_up = level + 0.5F;
  return std::clamp(static_cast<int>(rounded_up), 0, 255);
}

std::uint32_t packed(const Rgb& levels, std::uint32_t alpha) {
  return rounded(levels.r) | rounded(levels.g) << 8U | rounded(levels.b) << 16U | alpha << 24U;
}

void fill_row(std::uint32_t* __restrict row, int width, const auto& pixel_at) {
  for (int x = 0; x < width; ++x) {
    row[x] = pixel_at(x);
  }
}

struct Job {
  std::array<Plane<HostAddress>, 4> yuva;
  Conversion conversion{};
  const ToneMap* tone_map = nullptr;
  Plane<HostAddress> target;
  PointOpArgs<HostRgba> point_args;
};

template <class Sample, std::ptrdiff_t Step>
void convert_rows_of(const Job& job, const cv::Range& rows) {
  const Conversion c = job.conversion;  // a copy, which the stores below cannot alias
  thread_local std::array<ChromaRow, 2> chroma;
  chroma[0].resize(c);
  chroma[1].resize(c);
  // Rows are filtered in this buffer, because the target may be slow to read.
  thread_local std::vector<std::uint32_t> unfiltered;
  unfiltered.resize(c.width);
  const bool is_filtered = !job.point_args.filters.steps().empty();
  for (int y = rows.start; y < rows.end; ++y) {
    const auto* luma = samples<Sample>(job.yuva[0], y);
    const float* u = chroma[0].interpolate<Sample, Step>(job.yuva[1], c, y);
    const float* v = chroma[1].interpolate<Sample, Step>(job.yuva[2], c, y);
    auto* target = reinterpret_cast<std::uint32_t*>(job.target.row(y));
    std::uint32_t* out = is_filtered ? unfiltered.data() : target;
    const auto signal_at = [&](int x) {
      const auto code = static_cast<float>(luma[x]);
      return Rgb{mixed(c.red, code, u[x], v[x]), mixed(c.green, code, u[x], v[x]),
                 mixed(c.blue, code, u[x], v[x])};
    };
    const auto* alpha = samples<Sample>(job.yuva[alpha_plane], y);
    const float opaque = c.alpha_gain > 0 ? 0 : 255;
    const auto alpha_at = [&](int x) {
      return rounded((static_cast<float>(alpha[x]) * c.alpha_gain) + opaque);
    };
    if (const ToneMap* map = job.tone_map) {
      fill_row(out, c.width,
               [&](int x) { return packed(tone_mapped(map, signal_at(x)), alpha_at(x)); });
    } else if (c.alpha_gain > 0) {
      fill_row(out, c.width, [&](int x) { return packed(signal_at(x), alpha_at(x)); });
    } else {
      fill_row(out, c.width, [&](int x) { return packed(signal_at(x), 255); });
    }
    if (is_filtered) {
      point_op_row(unfiltered, y, job.point_args);
      std::ranges::copy(unfiltered, target);
    }
  }
}

BLITLENS_ALSO_FOR_AVX2 void convert_rows(const Job& job, const cv::Range& rows) {
  const bool interleaved = job.conversion.chroma_step == 2;
  if (job.conversion.sample_bytes == 1) {
    if (interleaved) {
      convert_rows_of<std::uint8_t, 2>(job, rows);
    } else {
      convert_rows_of<std::uint8_t, 1>(job, rows);
    }
  } else {
    if (interleaved) {
      convert_rows_of<std::uint16_t, 2>(job, rows);
    } else {
      convert_rows_of<std::uint16_t, 1>(job, rows);
    }
  }
}

}  // namespace

void convert(const HostPicture& source, const HostRgba& target,
             const PointOpArgs<HostRgba>& point_args) {
  if (source.format.pixel.layout == Layout::rgba) {
    point_op({source.planes[0], source.format.size}, target, point_args);
    return;
  }
  if (source.format.pixel.is_packed()) {
    from_packed(source, target, point_args);
    return;
  }
  const SharedToneMap tone_map = tone_map_for(source.format.colour);
  const Job job{source.components(), conversion_for(source.format), tone_map.get(), target.plane,
                point_args};
  constexpr int rows_per_task = 32;
  cv::parallel_for_(
      cv::Range(0, target.size.height), [&](const cv::Range& rows) { convert_rows(job, rows); },
      divide_up(target.size.height, rows_per_task));
}

}  // namespace blitlens::cpu
