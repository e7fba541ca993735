#include "blitlens/gl_interop.hpp"

#include <utility>

#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/gl/foreign.hpp"

namespace blitlens {

unsigned api::checked_gl_buffer(unsigned name) {
  if (!gl::is_buffer(name)) {
    reject("the current GL context has no buffer {}{}", name,
           gl::is_texture(name) ? ", but a texture, which needs a GlImage" : "");
  }
  return name;
}

unsigned api::checked_gl_texture(unsigned name) {
  if (!gl::is_texture(name)) {
    reject("the current GL context has no texture {}{}", name,
           gl::is_buffer(name) ? ", but a buffer, which needs a GlBuffer" : "");
  }
  return name;
}

GlMapping::~GlMapping() {
  try {
    unmap();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later call reports it
  }
}

void GlMapping::unmap() {
  const std::shared_ptr<Resource> mapped = std::exchange(resource_, nullptr);
  if (mapped) {
    mapped->is_mapped = false;
    mapped->unmap();
  }
}

GlMapping::Resource& GlMapping::resource() const {
  if (!resource_) {
    api::reject("this mapping has ended");
  }
  return *resource_;
}

std::shared_ptr<GlMapping::Resource> GlRegistration::acquire(void* queue) {
  if (!resource_) {
    api::reject("this registration has been moved from");
  }
  if (resource_->is_mapped) {
    api::reject("this GL object is mapped already");
  }
  resource_->map(queue);
  resource_->is_mapped = true;
  return resource_;
}

namespace cuda {

GlBuffer::GlBuffer(unsigned buffer, Access access)
    : GlRegistration(api::register_buffer_with_cuda(api::checked_gl_buffer(buffer), access)) {}

GlBuffer::Mapping GlBuffer::map(cudaStream_t stream) {
  Mapping mapping(acquire(stream));
  return mapping;
}

View GlBuffer::Mapping::view(cv::Size size, int type, std::size_t pitch,
                             std::size_t offset) const& {
  return static_cast<api::CudaGlResource&>(resource()).bytes(size, type, pitch, offset);
}

GlImage::GlImage(unsigned texture, Access access, unsigned target)
    : GlRegistration(
          api::register_texture_with_cuda(api::checked_gl_texture(texture), target, access)) {}

GlImage::Mapping GlImage::map(cudaStream_t stream) {
  Mapping mapping(acquire(stream));
  return mapping;
}

cudaArray_t GlImage::Mapping::array() const& {
  return static_cast<api::CudaGlResource&>(resource()).array();
}

cudaSurfaceObject_t GlImage::Mapping::surface() const& {
  return static_cast<api::CudaGlResource&>(resource()).surface();
}

}  // namespace cuda
}  // namespace blitlens
