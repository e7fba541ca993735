// Hands FFmpeg the runtime's own context and a stream. Left to itself it would make a second
// context, whose memory our kernels cannot read, or refuse the primary one for being active.
#include <cuda.h>
#include <dlfcn.h>

#include "core/cuda/backend.hpp"
#include "core/cuda/services.hpp"
#include "core/media/ffmpeg.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace blitlens::cuda {
namespace {

/// The driver is looked up, not linked, so that the program starts where there is none.
CUcontext current_context() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);  // the runtime has it open, and keeps it so
  const auto get = reinterpret_cast<decltype(&cuCtxGetCurrent)>(
      driver != nullptr ? dlsym(driver, "cuCtxGetCurrent") : nullptr);
  CUcontext context = nullptr;
  if (get == nullptr || get(&context) != CUDA_SUCCESS || context == nullptr) {
    throw Error("cuCtxGetCurrent gave no context");
  }
  return context;
}

class Nvdec final : public NvdecDevice {
 public:
  explicit Nvdec(const Device& device)
      : ordinal_(device.ordinal()), reference_(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)) {
    if (!reference_) {
      throw Unavailable({"this FFmpeg was built without NVDEC", "install one that has it"});
    }
    auto* shared = reinterpret_cast<AVHWDeviceContext*>(reference_->data);
    auto* cuda = static_cast<AVCUDADeviceContext*>(shared->hwctx);
    cuda->cuda_ctx = current_context();
    cuda->stream = stream_.get();
    ffmpeg::check(av_hwdevice_ctx_init(reference_.get()), "cannot start NVDEC");
  }

  AVBufferRef* reference() const override { return reference_.get(); }

  void wait() const override {
    try {
      check(cudaSetDevice(ordinal_), "cudaSetDevice");
      stream_.synchronize();
    } catch (const Error& error) {
      throw Unavailable({error.what(), "use --decoder software"});
    }
  }

 private:
  int ordinal_;
  Stream stream_;
  Owned<AVBufferRef, av_buffer_unref> reference_;
};

}  // namespace

std::shared_ptr<const NvdecDevice> open_nvdec(Backends& backends) {
  return std::make_shared<Nvdec>(backends.get<Backend>().device());
}

}  // namespace blitlens::cuda
