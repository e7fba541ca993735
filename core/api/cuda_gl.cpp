#include <cuda_gl_interop.h>

#include "core/api/cuda_calls.hpp"
#include "core/cuda/gl_interop.hpp"
#include "core/cuda/surface.hpp"

namespace blitlens::api {
namespace {

/// Rows within so many bytes.
struct Fitting : Pitched {
  Fitting(cv::Size size, int type, std::size_t pitch, std::size_t offset, std::size_t bytes)
      : Pitched(size, type, pitch, offset) {
    check_within(bytes);
  }
};

class RegisteredWithCuda final : public CudaGlResource {
 public:
  explicit RegisteredWithCuda(cuda::Registration registration)
      : registration_(std::move(registration)) {}

  void map(void* queue) override {
    stream_.divert_to(static_cast<cudaStream_t>(queue));
    mapping_ = std::make_unique<cuda::Mapping>(registration_, stream_, unmeasured_);
  }

  void unmap() override { std::exchange(mapping_, nullptr)->unmap(unmeasured_); }

  cuda::View bytes(cv::Size size, int type, std::size_t pitch, std::size_t offset) override {
    // The driver's allocation may be larger than GL's buffer.
    const Fitting rows(size, type, pitch, offset, mapping_->buffer_bytes());
    return {(mapping_->buffer() + offset).pointer, size, type, pitch};
  }

  cudaArray_t array() override { return mapping_->texture(); }

  cudaSurfaceObject_t surface() override { return surfaces_.object_for(array()); }

 private:
  cuda::Registration registration_;
  cuda::Stream stream_;
  Recorder unmeasured_;
  cuda::SurfaceCache surfaces_;
  std::unique_ptr<cuda::Mapping> mapping_;
};

unsigned cuda_flags_for(Access access) {
  if (access == Access::read_write) {
    return cudaGraphicsRegisterFlagsNone;
  }
  return access == Access::read ? cudaGraphicsRegisterFlagsReadOnly
                                : cudaGraphicsRegisterFlagsWriteDiscard;
}

}  // namespace

std::shared_ptr<CudaGlResource> register_buffer_with_cuda(unsigned buffer, Access access) {
  return std::make_shared<RegisteredWithCuda>(
      cuda::register_buffer(cuda::Device::current(), buffer, cuda_flags_for(access)));
}

std::shared_ptr<CudaGlResource> register_texture_with_cuda(unsigned texture, unsigned target,
                                                           Access access) {
  return std::make_shared<RegisteredWithCuda>(
      cuda::register_texture(cuda::Device::current(), texture, target, cuda_flags_for(access)));
}

CudaFiller open_cuda_filler(const gl::DeviceBuffer& buffer) {
  const auto registration =
      std::make_shared<cuda::Registration>(cuda::register_buffer(cuda::Device::current(), buffer));
  return [registration, own = std::make_shared<cuda::Stream>()](
             const cuda::View& image, cudaStream_t stream, Recorder& recorder) {
    const PlaneExtent extent{image.row_bytes(), static_cast<std::size_t>(image.size().height)};
    own->divert_to(stream);
    cuda::Mapping mapping(*registration, *own, recorder);
    own->time(Stage::copy("to buffer", Memory::cuda, Memory::gl, extent.bytes()), recorder, [&] {
      cuda_copy_rows({image.data(), image.pitch()}, {mapping.buffer().pointer, extent.row_bytes},
                     extent, stream);
    });
    mapping.unmap(recorder);
  };
}

}  // namespace blitlens::api
