#pragma once

#include <functional>
#include <memory>

#include "blitlens/gl_interop.hpp"
#include "core/api/gl_resource.hpp"
#include "core/filters/filter.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/image/view.hpp"
#include "core/timing/recorder.hpp"

// What the API needs from CUDA, free of its headers, in the thread's current context. Each call
// throws Unavailable where there is no CUDA, in the build or on the machine.

namespace blitlens::api {

int current_cuda_device();
/// Never the same for two contexts.
std::uint64_t current_cuda_context();
/// For what goes through FFmpeg or the backends, which make that one current.
void require_primary_context();
/// Throws if the view is not in the current device's memory.
void check_on_current_device(const cuda::View& view);

struct CudaAllocation {
  int device = 0;
  std::size_t bytes_left = 0;  ///< from the address that was asked about
};

/// Throws if that is not in device or managed memory.
CudaAllocation cuda_allocation_at(CUdeviceptr address);

std::shared_ptr<void> allocate_on_cuda(std::size_t bytes);
std::shared_ptr<void> allocate_pinned_for_cuda(std::size_t bytes);

/// Queues it. Either side may be on the host.
void cuda_copy_rows(const Plane<const void*>& source, const Plane<void*>& target,
                    PlaneExtent extent, cudaStream_t stream);
/// A call that waits for what the stream holds now.
std::function<void()> cuda_waiter(cudaStream_t stream);

/// A ChainRunner with its backend.
class CudaRunner : Immovable {
 public:
  virtual ~CudaRunner() = default;
  virtual void run(const CudaPicture& source, const CudaPicture& target, cudaStream_t stream) = 0;
  virtual std::vector<std::string> warnings() const = 0;
};

std::unique_ptr<CudaRunner> open_cuda_runner(const FilterChain& chain);

/// What is mapped is asked for by its kind.
class CudaGlResource : public GlMapping::Resource {
 public:
  virtual cuda::View bytes(cv::Size size, int type, std::size_t pitch, std::size_t offset) = 0;
  virtual cudaArray_t array() = 0;
  virtual cudaSurfaceObject_t surface() = 0;
};

// These throw Unavailable if GL runs on another device.
std::shared_ptr<CudaGlResource> register_buffer_with_cuda(unsigned buffer, Access access);
std::shared_ptr<CudaGlResource> register_texture_with_cuda(unsigned texture, unsigned target,
                                                           Access access);

/// Copies an image's rows, without their padding, to a GL buffer on the device.
using CudaFiller = std::function<void(const cuda::View&, cudaStream_t, Recorder&)>;
/// It must not outlive the buffer.
CudaFiller open_cuda_filler(const gl::DeviceBuffer& buffer);

}  // namespace blitlens::api
