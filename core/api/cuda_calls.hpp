#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "blitlens/gl_interop.hpp"
#include "core/api/gl_resource.hpp"
#include "core/filters/kernels/tensor_job.hpp"
#include "core/image/view.hpp"

// The CUDA calls that the public API needs, declared without CUDA's headers. They act in the
// thread's current context. Each throws Unavailable if the build or the machine has no CUDA.

namespace blitlens::api {

struct CudaContext {
  void* handle = nullptr;  ///< the CUcontext; null for none
  std::uint64_t id = 0;    ///< unique to the context, whereas a handle can be reused

  bool operator==(const CudaContext&) const = default;
};

int current_cuda_device();
/// Returns the thread's context. If it has none, first makes the current device's primary context
/// current.
CudaContext current_cuda_context();

/// Makes a context current for its lifetime, and then restores the previous context. It does
/// nothing for an empty CudaContext. It never throws: if the context is gone, the calls made in it
/// fail instead.
class CudaContextScope : Immovable {
 public:
  explicit CudaContextScope(const CudaContext& context);
  ~CudaContextScope();

 private:
  bool is_pushed_ = false;
};

/// Throws unless the device's primary context is current, which is the one that FFmpeg uses.
void require_primary_context();
/// Throws if the view is not in the current device's memory.
void check_on_current_device(const cuda::View& view);

struct CudaAllocation {
  int device = 0;
  std::size_t bytes_left = 0;  ///< from the queried address to the end of the allocation
};

/// Describes the allocation that contains `address`. Throws unless it is device or managed memory.
CudaAllocation cuda_allocation_at(CUdeviceptr address);

/// The pitch for a new image on the device, which aligns its rows for the fastest access.
std::size_t cuda_pitch(cv::Size size, int type);
std::shared_ptr<void> allocate_on_cuda(std::size_t bytes);
std::shared_ptr<void> allocate_pinned_for_cuda(std::size_t bytes);

/// The streams and the memory behind `cuda::pooled_stream` and `cuda::PooledMemory`. Any thread may
/// use the pools, which must outlive their memory.
class CudaPools : Immovable {
 public:
  virtual ~CudaPools() = default;
  virtual cudaStream_t next_stream() = 0;
  virtual std::shared_ptr<void> allocate(std::size_t bytes, cudaStream_t stream) = 0;
};

std::unique_ptr<CudaPools> make_cuda_pools();

/// Queues a copy of pitched rows. Either side may be on the host.
void cuda_copy_rows(const Plane<const void*>& source, const Plane<void*>& target,
                    PlaneExtent extent, cudaStream_t stream);
/// Queues a copy of every plane.
inline void cuda_copy_planes(const CudaPicture& source, const CudaPicture& target,
                             cudaStream_t stream) {
  for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
    const auto [from, from_pitch] = source.planes.at(plane);
    const auto [to, to_pitch] = target.planes.at(plane);
    cuda_copy_rows({from.pointer, from_pitch}, {to.pointer, to_pitch}, source.format.extent(plane),
                   stream);
  }
}
void cuda_copy_tensor(const kernels::TensorJob& job, cudaStream_t stream);
/// Returns a function that blocks until the work queued on the stream so far has finished.
std::function<void()> cuda_waiter(cudaStream_t stream);

/// A GL object that is registered with CUDA. `bytes` is for a mapped buffer, and the others are for
/// a mapped texture.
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

/// Empty unless the array has one or four channels, of 8 or 16 unsigned bits or of floats.
std::optional<PictureFormat> format_of_array(cudaArray_t array);

}  // namespace blitlens::api
