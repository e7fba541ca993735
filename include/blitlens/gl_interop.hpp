#pragma once

#include <cstdint>

#include <opencv2/core/ocl.hpp>

#include "blitlens/cuda.hpp"
#include "blitlens/opencl.hpp"

// Your own GL buffers and textures, lent to CUDA or OpenCL. Registering is slow, so do it once, and
// map for each frame. The object's GL context is current for all of it, destructors too. End a
// registration before you resize or delete its object.

namespace blitlens {

/// What kernels do with the object. After `write`, whatever they left unwritten is undefined.
enum class Access : std::uint8_t { read, write, read_write };

/// While this lives, GL keeps off the object, and only the stream or queue that mapped it touches
/// it. Whatever was got from a mapping ends with it.
class [[nodiscard]] GlMapping {
 public:
  class Resource;

  explicit GlMapping(std::shared_ptr<Resource> mapped) : resource_(std::move(mapped)) {}
  GlMapping(GlMapping&& other) noexcept = default;
  GlMapping& operator=(GlMapping&& other) = delete;
  ~GlMapping();

  /// As the destructor does, but it reports a failure. GL's later commands see all that was queued.
  void unmap();

 protected:
  Resource& resource() const;

 private:
  std::shared_ptr<Resource> resource_;
};

/// A registration. It has one mapping at a time, which keeps it alive.
class GlRegistration {
 public:
  GlRegistration(GlRegistration&& other) noexcept = default;
  GlRegistration& operator=(GlRegistration&& other) noexcept = default;

 protected:
  explicit GlRegistration(std::shared_ptr<GlMapping::Resource> resource)
      : resource_(std::move(resource)) {}
  ~GlRegistration() = default;
  /// `queue` is a CUDA stream or an OpenCL queue.
  std::shared_ptr<GlMapping::Resource> acquire(void* queue);

 private:
  std::shared_ptr<GlMapping::Resource> resource_;
};

inline constexpr unsigned gl_texture_2d = 0x0DE1;

/// The current device has to be the one that drives GL. Mapping and unmapping do not block.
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

/// The first level of a texture of 1, 2 or 4 channels.
class GlImage : public GlRegistration {
 public:
  class Mapping : public GlMapping {
   public:
    using GlMapping::GlMapping;
    cudaArray_t array() const&;
    /// For surf2Dread and surf2Dwrite.
    cudaSurfaceObject_t surface() const&;
    void array() const&& = delete;
    void surface() const&& = delete;
  };

  GlImage(unsigned texture, Access access, unsigned target = gl_texture_2d);
  Mapping map(cudaStream_t stream);
};

}  // namespace cuda

/// The OpenCL context has to share with GL's. Nothing orders the two APIs on every driver, so
/// mapping waits for GL, and unmapping for the queue.
namespace opencl {

/// A context that shares with the current GL context, and a queue. Once you `bind` it, OpenCV makes
/// this thread's UMats in it. Throws, with the reason, if no device shares.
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

/// The first level of a complete texture.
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
