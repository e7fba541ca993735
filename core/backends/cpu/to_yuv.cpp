// The arithmetic of filters/kernels/float/to_planes.h for RGBA8, arranged as loops over a row that
// the compiler vectorises.
#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/vectorised.hpp"

namespace blitlens::cpu {
namespace {

struct YuvJob {
  HostPixels source;
  std::array<Plane<HostAddress>, 4> yuv;
  kernels::YuvConversion conversion{};
  int chroma_width = 0;

  const std::uint32_t* source_row(int y) const {
    return reinterpret_cast<const std::uint32_t*>(
        source.plane.row(std::clamp(y, 0, source.size.height - 1)));
  }
};

float component_of(std::uint32_t pixel, const kernels::ComponentMix& mix) {
  const auto level = [pixel](unsigned shift) {
    return static_cast<float>(static_cast<int>((pixel >> shift) & 255U));
  };
  return (level(0) * mix.red) + (level(8) * mix.green) + (level(16) * mix.blue) + mix.bias;
}

template <class Sample>
Sample sample_of(float value, const kernels::SampleStorage& storage) {
  const float rounded_up = value + 0.5F;
  return static_cast<Sample>(std::min(static_cast<int>(rounded_up), storage.highest)
                             << storage.shift);
}

template <class Sample>
void write_luma_row(const YuvJob& job, int y) {
  const kernels::YuvConversion c = job.conversion;  // a copy, which the stores below cannot alias
  const int width = job.source.size.width;
  const std::uint32_t* in = job.source_row(y);
  auto* __restrict out = reinterpret_cast<Sample*>(job.yuv[0].row(y));
  for (int x = 0; x < width; ++x) {
    out[x] = sample_of<Sample>(component_of(in[x], c.y), c.storage);
  }
  std::fill(out + width, out + c.width, out[width - 1]);
}

/// `which` is 1 for U and 2 for V.
template <class Sample>
void write_chroma_row(const YuvJob& job, int which, int row) {
  const kernels::YuvConversion c = job.conversion;
  const kernels::ComponentMix mix = which == 1 ? c.u : c.v;
  const int width = job.source.size.width;

  thread_local std::vector<float> padded;
  padded.assign(c.width + kernels::footprint_length, 0);
  float* __restrict column = &padded[1];
  for (int y = (row * c.down.step) - 1; const float weight : c.down.weights) {
    const std::uint32_t* in = job.source_row(y++);
    if (weight > 0) {
      for (int x = 0; x < width; ++x) {
        column[x] += weight * component_of(in[x], mix);
      }
    }
  }
  column[-1] = column[0];
  std::fill(column + width, column + padded.size() - 1, column[width - 1]);

  auto* __restrict out = reinterpret_cast<Sample*>(job.yuv.at(which).row(row));
  const auto [before, first, second, after] = c.across.weights;
  for (std::ptrdiff_t i = 0, count = job.chroma_width; i < count; ++i) {
    const float* at = column + (i * c.across.step);
    out[i * c.chroma_step] = sample_of<Sample>(
        (at[-1] * before) + (at[0] * first) + (at[1] * second) + (at[2] * after), c.storage);
  }
}

template <class Sample>
void write_blocks_of(const YuvJob& job, const cv::Range& chroma_rows) {
  const int step = job.conversion.down.step;
  for (int row = chroma_rows.start; row < chroma_rows.end; ++row) {
    for (int y = row * step; y < std::min((row + 1) * step, job.conversion.height); ++y) {
      write_luma_row<Sample>(job, y);
    }
    write_chroma_row<Sample>(job, 1, row);
    write_chroma_row<Sample>(job, 2, row);
  }
}

BLITLENS_ALSO_FOR_AVX2 void write_blocks(const YuvJob& job, const cv::Range& chroma_rows) {
  if (job.conversion.storage.bytes == 1) {
    write_blocks_of<std::uint8_t>(job, chroma_rows);
  } else {
    write_blocks_of<std::uint16_t>(job, chroma_rows);
  }
}

}  // namespace

void rgba8_to_yuv(const kernels::YuvConversion& conversion, const HostPixels& source,
                  const HostPicture& target) {
  const Size chroma = target.format.chroma_size();
  const YuvJob job{source, target.components(), conversion, chroma.width};
  constexpr int rows_per_task = 16;
  cv::parallel_for_(
      cv::Range(0, chroma.height), [&](const cv::Range& rows) { write_blocks(job, rows); },
      divide_up(chroma.height, rows_per_task));
}

}  // namespace blitlens::cpu
