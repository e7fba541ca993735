#include <algorithm>
#include <array>
#include <mutex>

#include <dlfcn.h>

#include "core/backends/cuda/backend.hpp"
#include "core/backends/cuda/ffmpeg_device.hpp"
#include "core/backends/cuda/services.hpp"

namespace blitlens::cuda {
namespace {

/// Loads the driver's NVDEC library. Returns null if it is not installed.
void* nvcuvid() {
  static void* const library = dlopen("libnvcuvid.so.1", RTLD_LAZY);
  return library;
}

/// The Video Codec SDK's CUVIDDECODECAPS, which the CUDA Toolkit does not declare.
struct DecodeCaps {
  std::int32_t codec = 4;          // H.264
  std::int32_t chroma_format = 1;  // 4:2:0
  std::array<std::uint32_t, 4> depth_and_reserved{};
  std::uint8_t is_supported = 0;
  std::uint8_t engines = 0;  // older drivers do not set this
  std::array<std::uint8_t, 62> limits_and_reserved{};
};
static_assert(sizeof(DecodeCaps) == 88);

class Nvdec final : public NvdecDevice {
 public:
  /// `ordinal` must be the calling thread's current device.
  explicit Nvdec(int ordinal) : ordinal_(ordinal) {
    // Check now, because FFmpeg would notice the missing library only at a file's first frame.
    if (nvcuvid() == nullptr) {
      throw Unavailable({"the NVIDIA driver's libnvcuvid.so.1 is missing",
                         "install it; in a container, add video to NVIDIA_DRIVER_CAPABILITIES"});
    }
  }

  AVBufferRef* reference() const override { return shared_.reference(); }

  void wait() const override {
    try {
      bind();
      shared_.stream().synchronize();
    } catch (const Error& error) {
      throw Unavailable({error.what(), use_software_decoding});
    }
  }

  int engines() const override {
    // Ask only once, because the call can wait behind decoders that are being created.
    std::call_once(engines_asked_, [this] {
      bind();
      const auto ask =
          reinterpret_cast<int (*)(DecodeCaps*)>(dlsym(nvcuvid(), "cuvidGetDecoderCaps"));
      DecodeCaps caps;
      engines_ = ask != nullptr && ask(&caps) == 0 ? std::max<int>(caps.engines, 1) : 1;
    });
    return engines_;
  }

  std::shared_ptr<const NvdecDevice> sibling() const override {
    bind();
    return std::make_shared<Nvdec>(ordinal_);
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
    shared_.stream().copy(source, target);
    shared_.stream().synchronize();
  }

 private:
  void bind() const { check(cudaSetDevice(ordinal_), "cudaSetDevice"); }

  int ordinal_;
  FfmpegDevice shared_;
  mutable std::once_flag engines_asked_;
  mutable int engines_ = 1;
};

}  // namespace

std::shared_ptr<const NvdecDevice> open_nvdec(Backends& backends) {
  return std::make_shared<Nvdec>(backends.get<Backend>().device().ordinal());
}

}  // namespace blitlens::cuda
