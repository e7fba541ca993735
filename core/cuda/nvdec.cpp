// Hands FFmpeg the runtime's own context and a stream. Left to itself it would make a second
// context, whose memory our kernels cannot read, or refuse the primary one for being active.
#include <dlfcn.h>

#include "core/cuda/backend.hpp"
#include "core/cuda/driver.hpp"
#include "core/cuda/services.hpp"
#include "core/media/ffmpeg.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace blitlens::cuda {
namespace {

class Nvdec final : public NvdecDevice {
 public:
  explicit Nvdec(const Device& device)
      : ordinal_(device.ordinal()), reference_(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)) {
    if (!reference_) {
      throw Unavailable({"this FFmpeg was built without NVDEC", "install one that has it"});
    }
    // FFmpeg would find out only at a file's first frame.
    static const bool has_library = dlopen("libnvcuvid.so.1", RTLD_LAZY) != nullptr;
    if (!has_library) {
      throw Unavailable({"the NVIDIA driver's libnvcuvid.so.1 is missing",
                         "install it; in a container, add video to NVIDIA_DRIVER_CAPABILITIES"});
    }
    auto* shared = reinterpret_cast<AVHWDeviceContext*>(reference_->data);
    auto* cuda = static_cast<AVCUDADeviceContext*>(shared->hwctx);
    BLITLENS_DRIVER(cuCtxGetCurrent, &cuda->cuda_ctx);
    cuda->stream = stream_.get();
    ffmpeg::check(av_hwdevice_ctx_init(reference_.get()), "cannot start NVDEC");
  }

  AVBufferRef* reference() const override { return reference_.get(); }

  void wait() const override {
    try {
      bind();
      stream_.synchronize();
    } catch (const Error& error) {
      throw Unavailable({error.what(), use_software_decoding});
    }
  }

  std::size_t free_bytes() const override {
    bind();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
  }

  std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) const override {
    bind();
    const auto memory = std::make_shared<DeviceMemory>(bytes);
    return {memory, memory->start().pointer};
  }

  void copy(const CudaPicture& source, const CudaPicture& target) const override {
    bind();
    stream_.copy(source, target);
    stream_.synchronize();
  }

 private:
  void bind() const { check(cudaSetDevice(ordinal_), "cudaSetDevice"); }

  int ordinal_;
  Stream stream_;
  Owned<AVBufferRef, av_buffer_unref> reference_;
};

}  // namespace

std::shared_ptr<const NvdecDevice> open_nvdec(Backends& backends) {
  return std::make_shared<Nvdec>(backends.get<Backend>().device());
}

}  // namespace blitlens::cuda
