#include "core/backends/cuda/ffmpeg_device.hpp"

#include "core/backends/cuda/runtime/driver.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace blitlens::cuda {

FfmpegDevice::FfmpegDevice() : reference_(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)) {
  if (!reference_) {
    throw Unavailable(
        {"this FFmpeg was built without NVDEC and NVENC", "install an FFmpeg that has them"});
  }
  auto* shared = reinterpret_cast<AVHWDeviceContext*>(reference_->data);
  auto* cuda = static_cast<AVCUDADeviceContext*>(shared->hwctx);
  BLITLENS_DRIVER(cuCtxGetCurrent, &cuda->cuda_ctx);
  cuda->stream = stream_.get();
  ffmpeg::check(av_hwdevice_ctx_init(reference_.get()), "FFmpeg cannot use the GPU");
}

}  // namespace blitlens::cuda
