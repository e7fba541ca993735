#pragma once

#include <variant>

#include <cuda_runtime_api.h>

#include "core/filters/kernels/output_parameters.h"
#include "core/filters/kernels/parameters.h"
#include "core/image/view.hpp"

namespace blitlens::cuda {

using DeviceRgba = RgbaView<CudaAddress>;

/// An RGBA8 CUDA array, such as a mapped texture.
struct SurfaceRgba {
  cudaSurfaceObject_t surface = 0;
  Size size;
};

using Target = std::variant<DeviceRgba, SurfaceRgba>;

/// Per-pixel filters in the form that a kernel takes. `steps` points to device memory.
struct DeviceSteps {
  const kernels::ColourStep* steps = nullptr;
  int count = 0;
  Plane<CudaAddress> history;
  bool history_valid = false;
};

/// Each function queues one kernel, whose launch status the caller reads with cudaGetLastError.
/// Source and target never overlap.
namespace launch {

/// `tone_map` is in device memory, and null for SDR.
void convert(const CudaPicture& source, const kernels::Conversion& conversion,
             const kernels::ToneMap* tone_map, const DeviceSteps& steps, const Target& target,
             cudaStream_t stream);
void from_packed(const CudaPicture& source, const kernels::Packing& packing,
                 const DeviceSteps& steps, const Target& target, cudaStream_t stream);
void to_packed(const DeviceRgba& source, const kernels::Packing& packing, const CudaPicture& target,
               cudaStream_t stream);
void point_op(const DeviceRgba& source, const DeviceSteps& steps, const Target& target,
              cudaStream_t stream);
void blur(const DeviceRgba& source, int size, const kernels::Taps& taps, const Target& target,
          cudaStream_t stream);
void box(const DeviceRgba& source, int size, const Target& target, cudaStream_t stream);
void morph(const DeviceRgba& source, int size, bool erodes, const Target& target,
           cudaStream_t stream);
void edges(const DeviceRgba& source, kernels::EdgeFilter filter, float strength,
           const Target& target, cudaStream_t stream);
void median(const DeviceRgba& source, int size, const Target& target, cudaStream_t stream);
void bilateral(const DeviceRgba& source, const kernels::Bilateral& filter, const Target& target,
               cudaStream_t stream);
void stencil(const DeviceRgba& source, int number, const kernels::StencilValues& values,
             const Target& target, cudaStream_t stream);
/// `taps` are in device memory.
void resample(const DeviceRgba& source, const kernels::TapLayout& layout, const kernels::Tap* taps,
              const DeviceRgba& target, cudaStream_t stream);
void to_yuv(const DeviceRgba& source, const kernels::YuvConversion& conversion,
            const CudaPicture& target, cudaStream_t stream);
/// Copies `after` to the target, and adds its counts to the Histogram at `bins`.
void histogram(const DeviceRgba& before, const DeviceRgba& after, CudaAddress bins,
               const Target& target, cudaStream_t stream);

}  // namespace launch
}  // namespace blitlens::cuda
