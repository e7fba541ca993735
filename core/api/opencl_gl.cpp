#include <optional>

#include "core/api/gl_resource.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/backends/opencl/gl_interop.hpp"

namespace blitlens::opencl {
namespace {

class SharedWithOpenCl final : public GlMapping::Resource {
 public:
  explicit SharedWithOpenCl(const cl::Memory& memory) : memory_(memory(), true) {}

  void map(void* queue) override {
    queue_.emplace(api::checked_queue(static_cast<cl_command_queue>(queue), memory_()));
    acquisition_.emplace(std::vector{memory_}, *queue_, untimed_);
  }

  void unmap() override {
    if (acquisition_ && queue_) {
      acquisition_->release(untimed_);
      queue_->synchronize();
    }
  }

  cl_mem memory() const { return memory_(); }

 private:
  cl::Memory memory_;
  Recorder untimed_;
  std::optional<Queue> queue_;  // the queue of the last mapping
  std::optional<Acquisition> acquisition_;
};

cl::Context sharing_context(cl_context handle) {
  cl::Context context(handle, true);
  if (handle == nullptr || gl_context_of(context) == nullptr) {
    api::reject(
        "the OpenCL context was made without GL sharing; make the context with share_with_gl");
  }
  return context;
}

cl_mem_flags flags_for(Access access) {
  constexpr std::array<cl_mem_flags, 3> flags{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                              CL_MEM_READ_WRITE};
  return flags.at(static_cast<std::size_t>(access));
}

std::shared_ptr<SharedWithOpenCl> register_buffer(cl_context context, unsigned buffer,
                                                  Access access) {
  return std::make_shared<SharedWithOpenCl>(
      share_buffer(sharing_context(context), buffer, flags_for(access)));
}

std::shared_ptr<SharedWithOpenCl> register_texture(cl_context context, unsigned texture,
                                                   unsigned target, Access access) {
  return std::make_shared<SharedWithOpenCl>(
      share_texture(sharing_context(context), texture, target, flags_for(access)));
}

}  // namespace

cv::ocl::OpenCLExecutionContext share_with_gl() {
  const Device device(std::nullopt);
  device.require_gl_sharing();
  const auto context = cv::ocl::Context::fromHandle(device.context()());
  return cv::ocl::OpenCLExecutionContext::create(context, context.device(0));
}

GlBuffer::GlBuffer(cl_context context, unsigned buffer, Access access)
    : GlRegistration(register_buffer(context, api::checked_gl_buffer(buffer), access)) {}

GlBuffer::Mapping GlBuffer::map(cl_command_queue queue) {
  Mapping mapping(acquire(queue));
  return mapping;
}

View GlBuffer::Mapping::view(cv::Size size, int type, std::size_t pitch,
                             std::size_t offset) const& {
  return {static_cast<SharedWithOpenCl&>(resource()).memory(), size, type, pitch, offset};
}

GlImage::GlImage(cl_context context, unsigned texture, Access access, unsigned target)
    : GlRegistration(register_texture(context, api::checked_gl_texture(texture), target, access)) {}

GlImage::Mapping GlImage::map(cl_command_queue queue) {
  Mapping mapping(acquire(queue));
  return mapping;
}

ImageView GlImage::Mapping::image() const& {
  return ImageView(static_cast<SharedWithOpenCl&>(resource()).memory());
}

}  // namespace blitlens::opencl
