#pragma once

#include <cstdint>

#include <opencv2/core/ocl.hpp>

#include "blitlens/cuda.hpp"
#include "blitlens/opencl.hpp"

// Gives CUDA or OpenCL access to your own GL buffers and textures. Registering is slow, so register
// an object once, and map it for each frame. The object's GL context must be current for every
// call, including the destructors. Destroy a registration before you resize or delete its GL
// object.

namespace blitlens {

/// How kernels access the GL object. With `write`, any part that they leave unwritten is undefined.
enum class Access : std::uint8_t { read, write, read_write };

/// A mapped GL object. While the mapping exists, GL must not use the object, and only the stream or
/// queue that mapped it may. Views and handles obtained from a mapping are valid only until it is
/// unmapped.
class [[nodiscard]] GlMapping {
 public:
  class Resource;

  explicit GlMapping(std::shared_ptr<Resource> mapped) : resource_(std::move(mapped)) {}
  GlMapping(GlMapping&& other) noexcept = default;
  GlMapping& operator=(GlMapping&& other) = delete;
  ~GlMapping();

  /// Unmaps the object, as the destructor does, but throws on failure. Later GL commands see the
  /// results of all the work that was queued.
  void unmap();

 protected:
  Resource& resource() const;

 private:
  std::shared_ptr<Resource> resource_;
};

/// A GL object's registration with CUDA or OpenCL. It can have one mapping at a time, and the
/// mapping keeps the registration alive.
class GlRegistration {
 public:
  GlRegistration(GlRegistration&& other) noexcept = default;
  GlRegistration& operator=(GlRegistration&& other) noexcept = default;

 protected:
  explicit GlRegistration(std::shared_ptr<GlMapping::Resource> resource)
      : resource_(std::move(resource)) {}
  ~GlRegistration() = default;
  /// Maps the object. `queue` is a CUDA stream or an OpenCL queue.
  std::shared_ptr<GlMapping::Resource> acquire(void* queue);

 private:
  std::shared_ptr<GlMapping::Resource> resource_;
};

inline constexpr unsigned gl_texture_2d = 0x0DE1;

/// The current CUDA device must be the device that runs GL. Mapping and unmapping do not block.
namespace cuda {

class GlBuffer : public GlRegistration {
 public:
  class Mapping : public GlMapping {
   public:
    using GlMapping::GlMapping;
    View view(cv::Size size, int type, std::size_t pitch, std::size_t offset = 0) const&;
    void view(cv::Size, int, std::size_t, std::size_t = 0) const&& = delete;
  };

  GlBuffer(unsigned buffer, Access access);
  Mapping map(cudaStream_t stream);
};

/// Registers mipmap level 0 of a texture with 1, 2 or 4 channels.
class GlImage : public GlRegistration {
 public:
  class Mapping : public GlMapping {
   public:
    using GlMapping::GlMapping;
    cudaArray_t array() const&;
    /// A surface object, for surf2Dread and surf2Dwrite.
    cudaSurfaceObject_t surface() const&;
    void array() const&& = delete;
    void surface() const&& = delete;
  };

  GlImage(unsigned texture, Access access, unsigned target = gl_texture_2d);
  Mapping map(cudaStream_t stream);
};

}  // namespace cuda

/// The OpenCL context must share objects with the GL context. No synchronisation between the two
/// APIs works on every driver, so mapping blocks until GL is idle, and unmapping blocks until the
/// queue is.
namespace opencl {

/// Creates an OpenCL context that shares objects with the current GL context, and a queue. After
/// you call `bind` on the result, OpenCV allocates this thread's UMats in that context. Throws,
/// with the reason, if no device supports GL sharing.
cv::ocl::OpenCLExecutionContext share_with_gl();

class GlBuffer : public GlRegistration {
 public:
  class Mapping : public GlMapping {
   public:
    using GlMapping::GlMapping;
    View view(cv::Size size, int type, std::size_t pitch, std::size_t offset = 0) const&;
    void view(cv::Size, int, std::size_t, std::size_t = 0) const&& = delete;
  };

  GlBuffer(cl_context context, unsigned buffer, Access access);
  Mapping map(cl_command_queue queue);
};

/// Registers mipmap level 0 of a texture, which must be complete in GL's sense.
class GlImage : public GlRegistration {
 public:
  class Mapping : public GlMapping {
   public:
    using GlMapping::GlMapping;
    ImageView image() const&;
    void image() const&& = delete;
  };

  GlImage(cl_context context, unsigned texture, Access access, unsigned target = gl_texture_2d);
  Mapping map(cl_command_queue queue);
};

}  // namespace opencl
}  // namespace blitlens
