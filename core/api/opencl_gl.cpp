#include <optional>

#include "core/api/gl_resource.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/gl/context.hpp"
#include "core/opencl/gl_interop.hpp"

namespace blitlens::opencl {
namespace {

class SharedWithOpenCl final : public GlMapping::Resource {
 public:
  explicit SharedWithOpenCl(const cl::Memory& memory) : memory_(memory(), true) {}

  void map(void* queue) override {
    queue_ = api::checked_queue(static_cast<cl_command_queue>(queue), memory_());
    const std::vector objects{memory_};
    gl::finish();
    check_taking("clEnqueueAcquireGLObjects",
                 [&] { return queue_.enqueueAcquireGLObjects(&objects); });
  }

  void unmap() override {
    const std::vector objects{memory_};
    check(queue_.enqueueReleaseGLObjects(&objects), "clEnqueueReleaseGLObjects");
    check(queue_.finish(), "clFinish");
  }

  cl_mem memory() const { return memory_(); }

 private:
  cl::Memory memory_;
  cl::CommandQueue queue_;
};

/// `arguments` are those that name the GL object.
template <class Shared>
std::shared_ptr<SharedWithOpenCl> share(const DeviceCall& call, cl_context handle, Access access,
                                        auto... arguments) {
  const cl::Context context(handle, true);
  if (handle == nullptr || gl_context_of(context) == nullptr) {
    api::reject("the OpenCL context was made without GL sharing; share_with_gl makes one with it");
  }
  constexpr std::array<cl_mem_flags, 3> flags{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                              CL_MEM_READ_WRITE};
  gl::finish();
  return std::make_shared<SharedWithOpenCl>(
      make<Shared>(call, context, flags.at(static_cast<std::size_t>(access)), arguments...));
}

}  // namespace

cv::ocl::OpenCLExecutionContext share_with_gl() {
  const Device device(std::nullopt);
  device.require_gl_sharing();
  const auto context = cv::ocl::Context::fromHandle(device.context()());
  return cv::ocl::OpenCLExecutionContext::create(context, context.device(0));
}

GlBuffer::GlBuffer(cl_context context, unsigned buffer, Access access)
    : GlRegistration(share<cl::BufferGL>("clCreateFromGLBuffer", context, access,
                                         api::checked_gl_buffer(buffer))) {}

GlBuffer::Mapping GlBuffer::map(cl_command_queue queue) {
  Mapping mapping(acquire(queue));
  return mapping;
}

View GlBuffer::Mapping::view(cv::Size size, int type, std::size_t pitch,
                             std::size_t offset) const& {
  return {static_cast<SharedWithOpenCl&>(resource()).memory(), size, type, pitch, offset};
}

GlImage::GlImage(cl_context context, unsigned texture, Access access, unsigned target)
    : GlRegistration(share<cl::ImageGL>("clCreateFromGLTexture", context, access, target, 0,
                                        api::checked_gl_texture(texture))) {}

GlImage::Mapping GlImage::map(cl_command_queue queue) {
  Mapping mapping(acquire(queue));
  return mapping;
}

ImageView GlImage::Mapping::image() const& {
  return ImageView(static_cast<SharedWithOpenCl&>(resource()).memory());
}

}  // namespace blitlens::opencl
