#include <cstdint>
#include <type_traits>

#include "core/cuda/kernels.hpp"
#include "core/cuda/prelude.cuh"

namespace blitlens::kernels {

// clang-format off: each needs some before it
#include "core/filters/kernels/pixels.h"
#include "core/filters/kernels/tone.h"
#include "core/filters/kernels/convert.h"
#include "core/filters/kernels/gaussian.h"
#include "core/filters/kernels/histogram.h"
#include "core/filters/kernels/per_pixel.h"
#include "core/filters/kernels/sobel.h"
// clang-format on

}  // namespace blitlens::kernels

namespace blitlens::cuda {
namespace {

using namespace kernels;

// The two kinds of target. A store clips to the picture.

DEVICE uint4 as_vector(Quad quad) {
  return make_uint4(quad.pixel[0], quad.pixel[1], quad.pixel[2], quad.pixel[3]);
}

DEVICE void store(const DeviceRgba& target, int x, int y, Quad quad) {
  uint* out = reinterpret_cast<uint*>(target.plane.start.pointer + y * target.plane.pitch) + x;
  if (x + quad_width <= target.size.width &&
      reinterpret_cast<std::uintptr_t>(out) % sizeof(uint4) == 0) {
    *reinterpret_cast<uint4*>(out) = as_vector(quad);
    return;
  }
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    if (x + i < target.size.width) {
      out[i] = quad.pixel[i];
    }
  }
}

DEVICE void store(const SurfaceRgba& target, int x, int y, Quad quad) {
  if (x + quad_width <= target.size.width) {
    surf2Dwrite(as_vector(quad), target.surface, x * rgba_pixel_bytes, y);
    return;
  }
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    if (x + i < target.size.width) {
      surf2Dwrite(quad.pixel[i], target.surface, (x + i) * rgba_pixel_bytes, y);
    }
  }
}

// What to compute for the quad at (x, y).

template <int SampleBytes, int ChromaStep, bool IsPlain>
struct Convert {
  Components components;
  Conversion conversion;
  const ToneMap* tone_map;

  __device__ Quad operator()(int x, int y) const {
    Conversion specialised = conversion;
    specialised.sample_bytes = SampleBytes;
    specialised.chroma_step = ChromaStep;
    specialised.alpha_gain = IsPlain ? 0 : conversion.alpha_gain;
    return convert_quad(components, specialised, IsPlain ? nullptr : tone_map, x, y);
  }
};

struct Copy {
  Source source;
  __device__ Quad operator()(int x, int y) const { return quad_at(source, x, y); }
};

struct Sobel {
  Source source;
  float gain;
  __device__ Quad operator()(int x, int y) const { return sobel_quad(source, gain, x, y); }
};

struct Grayscale {
  Source source;
  __device__ Quad operator()(int x, int y) const { return grayscale_quad(quad_at(source, x, y)); }
};

struct Invert {
  Source source;
  __device__ Quad operator()(int x, int y) const { return invert_quad(quad_at(source, x, y)); }
};

template <class Compute, class Output>
__global__ void each_quad(Compute compute, Output target) {
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * quad_width;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < target.size.width && y < target.size.height) {
    store(target, x, y, compute(x, y));
  }
}

template <class Output>
__global__ void each_run(Source source, const __grid_constant__ BlurWeights weights,
                         Output target) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y + threadIdx.y) * blur_run;
  if (x < source.width && y < source.height) {
    const Run run = blur_column(source, &weights, x, y);
#pragma unroll
    for (int i = 0; i < blur_run / quad_width; ++i) {
      store(target, y + i * quad_width, x, run.quad[i]);
    }
  }
}

template <class Output>
__global__ void count_and_copy(Source before, Source after, uint* bins, Output target) {
  __shared__ uint own[histogram_bins];
  const int first_bin = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  for (int bin = first_bin; bin < histogram_bins; bin += threads) {
    own[bin] = 0;
  }
  __syncthreads();

  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * quad_width;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * counted_rows;
  for (int y = top; y < min(top + counted_rows, after.height) && x < after.width; ++y) {
    const Quad quad = quad_at(after, x, y);
    count_quad(own, quad_at(before, x, y), quad, after.width - x);
    store(target, x, y, quad);
  }
  __syncthreads();

  for (int bin = first_bin; bin < histogram_bins; bin += threads) {
    if (own[bin] > 0) {
      add_atomically(bins + bin, own[bin]);
    }
  }
}

constexpr Size block{32, 8};

dim3 blocks_for(int columns, int rows) {
  return dim3(divide_up(columns, block.width), divide_up(rows, block.height));
}

template <class Compute>
cudaError_t for_each_quad(const Compute& compute, const Target& target, cudaStream_t stream) {
  std::visit(
      [&](const auto& output) {
        const dim3 grid = blocks_for(divide_up(output.size.width, quad_width), output.size.height);
        each_quad<<<grid, dim3(block.width, block.height), 0, stream>>>(compute, output);
      },
      target);
  return cudaGetLastError();
}

Rows rows_of(const Plane<CudaAddress>& plane) {
  return {plane.start.pointer, static_cast<int>(plane.pitch)};
}

Source source_of(const DeviceRgba& view) {
  return {rows_of(view.plane), view.size.width, view.size.height};
}

/// Calls `then` with std::true_type or std::false_type.
cudaError_t branch(bool condition, const auto& then) {
  return condition ? then(std::true_type{}) : then(std::false_type{});
}

}  // namespace

cudaError_t launch::convert(const CudaPicture& source, const Conversion& conversion,
                            const ToneMap* tone_map, const Target& target, cudaStream_t stream) {
  const auto [y, u, v, alpha] = source.components();
  const Components components{rows_of(y), rows_of(u), rows_of(v), rows_of(alpha)};
  return branch(conversion.sample_bytes == 2, [&]<bool Deep>(std::bool_constant<Deep>) {
    return branch(conversion.chroma_step == 2, [&]<bool Paired>(std::bool_constant<Paired>) {
      const bool is_plain = tone_map == nullptr && conversion.alpha_gain == 0;
      return branch(is_plain, [&]<bool Plain>(std::bool_constant<Plain>) {
        using Compute = Convert<1 + Deep, 1 + Paired, Plain>;
        return for_each_quad(Compute{components, conversion, tone_map}, target, stream);
      });
    });
  });
}

cudaError_t launch::histogram(const DeviceRgba& before, const DeviceRgba& after, CudaAddress bins,
                              const Target& target, cudaStream_t stream) {
  const dim3 grid = blocks_for(divide_up(after.size.width, quad_width),
                               divide_up(after.size.height, counted_rows));
  std::visit(
      [&](const auto& output) {
        count_and_copy<<<grid, dim3(block.width, block.height), 0, stream>>>(
            source_of(before), source_of(after), reinterpret_cast<uint*>(bins.pointer), output);
      },
      target);
  return cudaGetLastError();
}

cudaError_t launch::copy(const DeviceRgba& source, const Target& target, cudaStream_t stream) {
  return for_each_quad(Copy{source_of(source)}, target, stream);
}

cudaError_t launch::blur_and_transpose(const DeviceRgba& source, const BlurWeights& weights,
                                       const Target& target, cudaStream_t stream) {
  const dim3 grid = blocks_for(source.size.width, divide_up(source.size.height, blur_run));
  std::visit(
      [&](const auto& output) {
        each_run<<<grid, dim3(block.width, block.height), 0, stream>>>(source_of(source), weights,
                                                                       output);
      },
      target);
  return cudaGetLastError();
}

cudaError_t launch::sobel(const DeviceRgba& source, float gain, const Target& target,
                          cudaStream_t stream) {
  return for_each_quad(Sobel{source_of(source), gain}, target, stream);
}

cudaError_t launch::grayscale(const DeviceRgba& source, const Target& target, cudaStream_t stream) {
  return for_each_quad(Grayscale{source_of(source)}, target, stream);
}

cudaError_t launch::invert(const DeviceRgba& source, const Target& target, cudaStream_t stream) {
  return for_each_quad(Invert{source_of(source)}, target, stream);
}

}  // namespace blitlens::cuda
