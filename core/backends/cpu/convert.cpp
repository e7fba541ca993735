// The arithmetic of filters/kernels/convert.h, arranged as loops over a row that the compiler
// vectorises.
#include "core/backends/cpu/convert.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/packed.hpp"
#include "core/backends/cpu/point_op.hpp"
#include "core/backends/cpu/prelude.hpp"
#include "core/backends/cpu/vectorised.hpp"
#include "core/filters/conversion.hpp"

namespace blitlens::cpu {
namespace {

using kernels::ChannelMix;
using kernels::Conversion;
using kernels::on_cpu::ChromaNeighbours;
using kernels::on_cpu::neighbours_of;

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
    const ChromaNeighbours rows = kernels::on_cpu::chroma_rows_of(y, c.down, c.has_field_chroma);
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
        const ChromaNeighbours around = neighbours_of(x, c.across);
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

template <int Highest>
std::uint32_t rounded(float level) {
  const float rounded_up = (level * (Highest / 255.0F)) + 0.5F;
  return std::clamp(static_cast<int>(rounded_up), 0, Highest);
}

void fill_row(std::uint32_t* __restrict row, int width, const auto& pixel_at) {
  for (int x = 0; x < width; ++x) {
    row[x] = pixel_at(x);
  }
}

struct Job {
  std::array<Plane<HostAddress>, 4> yuva;
  Conversion conversion{};
  Plane<HostAddress> target;
  PointOpArgs<HostPixels> point_args;
};

template <std::ptrdiff_t Step>
void convert_to_rgba8(const Job& job, const cv::Range& rows) {
  const Conversion c = job.conversion;  // a copy, which the stores below cannot alias
  thread_local std::array<ChromaRow, 2> chroma;
  chroma[0].resize(c);
  chroma[1].resize(c);
  // Rows are filtered in this buffer, because the target may be slow to read.
  thread_local std::vector<std::uint32_t> unfiltered;
  unfiltered.resize(c.width);
  const bool is_filtered = !job.point_args.filters.steps().empty();
  for (int y = rows.start; y < rows.end; ++y) {
    const std::uint8_t* luma = job.yuva[0].row(y);
    const float* u = chroma[0].interpolate<std::uint8_t, Step>(job.yuva[1], c, y);
    const float* v = chroma[1].interpolate<std::uint8_t, Step>(job.yuva[2], c, y);
    auto* target = reinterpret_cast<std::uint32_t*>(job.target.row(y));
    std::uint32_t* out = is_filtered ? unfiltered.data() : target;
    const auto colour_at = [&](int x) {
      const auto level = [&](const ChannelMix& mix) {
        return rounded<255>(mixed(mix, luma[x], u[x], v[x]));
      };
      return level(c.red) | level(c.green) << 8U | level(c.blue) << 16U;
    };
    if (const std::uint8_t* alpha = job.yuva[alpha_plane].row(y); c.alpha_gain > 0) {
      fill_row(out, c.width, [&](int x) { return colour_at(x) | std::uint32_t{alpha[x]} << 24U; });
    } else {
      fill_row(out, c.width, [&](int x) { return colour_at(x) | 0xff000000U; });
    }
    if (is_filtered) {
      point_op_row(unfiltered, y, job.point_args);
      std::ranges::copy(unfiltered, target);
    }
  }
}

template <std::ptrdiff_t Step>
void convert_to_rgba16(const Job& job, const cv::Range& rows) {
  const Conversion c = job.conversion;
  thread_local std::array<ChromaRow, 2> chroma;
  chroma[0].resize(c);
  chroma[1].resize(c);
  for (int y = rows.start; y < rows.end; ++y) {
    const auto* luma = samples<std::uint16_t>(job.yuva[0], y);
    const float* u = chroma[0].interpolate<std::uint16_t, Step>(job.yuva[1], c, y);
    const float* v = chroma[1].interpolate<std::uint16_t, Step>(job.yuva[2], c, y);
    auto* __restrict out = reinterpret_cast<std::uint32_t*>(job.target.row(y));
    for (std::ptrdiff_t x = 0; x < c.width; ++x) {
      const auto level = [&](const ChannelMix& mix) {
        return rounded<65535>(mixed(mix, luma[x], u[x], v[x]));
      };
      out[2 * x] = level(c.red) | level(c.green) << 16U;
      out[(2 * x) + 1] = level(c.blue) | 0xffff0000U;
    }
  }
}

BLITLENS_ALSO_FOR_AVX2 void convert_rows(const Job& job, bool is_deep, const cv::Range& rows) {
  const bool interleaved = job.conversion.chroma_step == 2;
  if (is_deep && interleaved) {
    convert_to_rgba16<2>(job, rows);
  } else if (is_deep) {
    convert_to_rgba16<1>(job, rows);
  } else if (interleaved) {
    convert_to_rgba8<2>(job, rows);
  } else {
    convert_to_rgba8<1>(job, rows);
  }
}

void convert_planes(const HostPicture& source, const HostPixels& target,
                    const PointOpArgs<HostPixels>& point_args) {
  const Job job{source.components(), conversion_for(source.format), target.plane, point_args};
  const bool is_deep = source.format.pixel.sample_bytes() == 2;
  constexpr int rows_per_task = 32;
  cv::parallel_for_(
      cv::Range(0, target.size.height),
      [&](const cv::Range& rows) { convert_rows(job, is_deep, rows); },
      divide_up(target.size.height, rows_per_task));
}

}  // namespace

void convert(const HostPicture& source, const HostPixels& target,
             const PointOpArgs<HostPixels>& point_args) {
  if (source.format.pixel.layout == Layout::rgba) {
    point_op({source.planes[0], source.format.size}, target, point_args);
    return;
  }
  if (source.format.pixel.is_packed()) {
    from_packed(source, target, point_args);
    return;
  }
  convert_planes(source, target, point_args);
}

void yuv_to_rgba16(const HostPicture& source, const HostPixels& target) {
  convert_planes(source, target, {});
}

}  // namespace blitlens::cpu
