#include <algorithm>
#include <array>

#include <cuda_gl_interop.h>

#include "core/api/cuda_calls.hpp"
#include "core/api/pictures.hpp"
#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/runtime/surface.hpp"

namespace blitlens::api {
namespace {

/// Checks on construction that the rows fit in a buffer of `bytes`, and throws if they do not.
struct BoundsCheckedRows : Pitched {
  BoundsCheckedRows(cv::Size size, int type, std::size_t pitch, std::size_t offset,
                    std::size_t bytes)
      : Pitched(size, type, pitch, offset) {
    check_within(bytes);
  }
};

class RegisteredWithCuda final : public CudaGlResource {
 public:
  explicit RegisteredWithCuda(cuda::Registration registration)
      : registration_(std::move(registration)) {}

  void map(void* queue) override {
    mapping_ =
        std::make_unique<cuda::Mapping>(registration_, static_cast<cudaStream_t>(queue), untimed_);
  }

  void unmap() override { std::exchange(mapping_, nullptr)->unmap(untimed_); }

  cuda::View bytes(cv::Size size, int type, std::size_t pitch, std::size_t offset) override {
    // The driver's allocation may be larger than GL's buffer.
    const BoundsCheckedRows rows(size, type, pitch, offset, mapping_->buffer_bytes());
    return {(mapping_->buffer() + offset).pointer, size, type, pitch};
  }

  cudaArray_t array() override { return mapping_->texture(); }

  cudaSurfaceObject_t surface() override { return surfaces_.object_for(array()); }

 private:
  cuda::Registration registration_;
  Recorder untimed_;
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

std::optional<PictureFormat> format_of_array(cudaArray_t array) {
  cudaChannelFormatDesc bits{.f = cudaChannelFormatKindNone};
  cudaExtent extent{};
  cuda::check(cudaArrayGetInfo(&bits, &extent, nullptr, array), "cudaArrayGetInfo");
  const bool is_float = bits.f == cudaChannelFormatKindFloat;
  if (bits.f == cudaChannelFormatKindSigned || (bits.x != 8 && bits.x != 16 && !is_float)) {
    return std::nullopt;
  }
  int depth = bits.x == 8 ? CV_8U : CV_16U;
  if (is_float) {
    depth = bits.x == 16 ? CV_16F : CV_32F;
  }
  const auto channels = std::ranges::count(std::array{bits.x, bits.y, bits.z, bits.w}, bits.x);
  return texture_format(depth, static_cast<int>(channels),
                        {static_cast<int>(extent.width), static_cast<int>(extent.height)});
}

}  // namespace blitlens::api
