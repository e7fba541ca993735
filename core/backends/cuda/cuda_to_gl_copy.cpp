#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/services.hpp"

namespace blitlens::cuda {
namespace {

class RegisteredCopy final : public CudaToGlCopy {
 public:
  RegisteredCopy(Backend& backend, const gl::DeviceBuffer& buffer)
      : stream_(&backend.stream()), registration_(register_buffer(backend.device(), buffer)) {}

  void write(const CudaPicture& source, Recorder& recorder) override {
    Mapping mapping(registration_, stream_->get(), recorder);
    const auto target = CudaPicture::packed(source.format, mapping.buffer());
    stream_->time(Stage::copy("to GL buffer", Memory::cuda, Memory::gl, source.format.bytes()),
                  recorder, [&] { stream_->copy(source, target); });
    mapping.unmap(recorder);
    // Unmapping orders only later GL commands after the copy. OpenCL reads next, so the host waits.
    recorder.time(Stage::wait("CUDA done"), [&] { stream_->synchronize(); });
  }

 private:
  Stream* stream_;
  Registration registration_;
};

}  // namespace

std::unique_ptr<CudaToGlCopy> open_cuda_to_gl_copy(Backends& backends,
                                                   const gl::DeviceBuffer& buffer) {
  return std::make_unique<RegisteredCopy>(backends.get<Backend>(), buffer);
}

}  // namespace blitlens::cuda
