#pragma once

#include <variant>

#include <cuda_runtime_api.h>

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

/// Each queues one kernel and returns the launch's status. Source and target never overlap.
namespace launch {

/// `tone_map` is in device memory, and null for SDR.
cudaError_t convert(const CudaPicture& source, const kernels::Conversion& conversion,
                    const kernels::ToneMap* tone_map, const Target& target, cudaStream_t stream);
cudaError_t copy(const DeviceRgba& source, const Target& target, cudaStream_t stream);
/// The target has the source's size, transposed.
cudaError_t blur_and_transpose(const DeviceRgba& source, const kernels::BlurWeights& weights,
                               const Target& target, cudaStream_t stream);
cudaError_t sobel(const DeviceRgba& source, float gain, const Target& target, cudaStream_t stream);
cudaError_t grayscale(const DeviceRgba& source, const Target& target, cudaStream_t stream);
cudaError_t invert(const DeviceRgba& source, const Target& target, cudaStream_t stream);

/// Copies `after` to the target, and adds its counts to the Histogram at `bins`.
cudaError_t histogram(const DeviceRgba& before, const DeviceRgba& after, CudaAddress bins,
                      const Target& target, cudaStream_t stream);

}  // namespace launch
}  // namespace blitlens::cuda
