#pragma once

#include <array>
#include <variant>

#include <cuda_runtime_api.h>

#include "core/filters/kernels/float/parameters.h"
#include "core/image/view.hpp"

namespace blitlens::cuda {

using DevicePixels = PixelView<CudaAddress>;

/// A CUDA array, such as a mapped texture.
struct SurfacePixels {
  cudaSurfaceObject_t surface = 0;
  Size size;
};

using Target = std::variant<DevicePixels, SurfacePixels>;

/// Per-pixel filters in the form that a kernel takes. `steps` points to device memory.
struct DeviceSteps {
  const kernels::ColourStep* steps = nullptr;
  int count = 0;
  Plane<CudaAddress> history;
  bool history_valid = false;
};

/// A FloatCall with its operands. All pointers are to device memory.
struct FloatLaunch {
  kernels::FloatKernel kernel{};
  kernels::FloatArguments arguments{};
  Size items;
  Size groups;
  Plane<CudaAddress> source;
  Plane<CudaAddress> other;
  Plane<CudaAddress> next;
  std::array<Plane<CudaAddress>, 4> components;
  const float* table = nullptr;
  unsigned* results = nullptr;
};

/// Each function queues one kernel, whose launch status the caller reads with cudaGetLastError.
/// Source and target never overlap.
namespace launch {

void float_kernel(const FloatLaunch& launch, const Target& target, cudaStream_t stream);
/// The form of `float_kernel` that blurs RGBA16 on tensor cores. Returns false, having queued
/// nothing, for any other call or device.
bool deep_tensor_blur(const FloatLaunch& launch, const Target& target, cudaStream_t stream);

// The RGBA8 kernels.
void convert(const CudaPicture& source, const kernels::Conversion& conversion,
             const DeviceSteps& steps, const Target& target, cudaStream_t stream);
void from_packed(const CudaPicture& source, const kernels::Packing& packing,
                 const DeviceSteps& steps, const Target& target, cudaStream_t stream);
void to_packed(const DevicePixels& source, const kernels::Packing& packing,
               const CudaPicture& target, cudaStream_t stream);
void point_op(const DevicePixels& source, const DeviceSteps& steps, const Target& target,
              cudaStream_t stream);
void blur(const DevicePixels& source, int size, const kernels::Taps& taps, const Target& target,
          cudaStream_t stream);
void box(const DevicePixels& source, int size, const Target& target, cudaStream_t stream);
void morph(const DevicePixels& source, int size, bool erodes, const Target& target,
           cudaStream_t stream);
void edges(const DevicePixels& source, kernels::EdgeFilter filter, float strength,
           const Target& target, cudaStream_t stream);
void median(const DevicePixels& source, int size, const Target& target, cudaStream_t stream);
void bilateral(const DevicePixels& source, const kernels::Bilateral& filter, const Target& target,
               cudaStream_t stream);
void stencil(const DevicePixels& source, int number, const kernels::StencilValues& values,
             const Target& target, cudaStream_t stream);
/// Copies `after` to the target, and adds its counts to the four arrays at `bins`.
void histogram(const DevicePixels& before, const DevicePixels& after, CudaAddress bins,
               const Target& target, cudaStream_t stream);

}  // namespace launch
}  // namespace blitlens::cuda
