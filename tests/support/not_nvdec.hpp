#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/media/decode/nvdec_device.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

namespace blitlens::test {

/// A device of another type, on which FFmpeg cannot set up NVDEC. Its `reference` is null if
/// FFmpeg was built without VAAPI.
class NotNvdec final : public NvdecDevice {
 public:
  AVBufferRef* reference() const override { return device_.get(); }
  void wait() const override {}
  int engines() const override { return 1; }
  std::shared_ptr<const NvdecDevice> sibling() const override { return nullptr; }
  std::size_t free_bytes() const override { return 0; }
  std::shared_ptr<std::uint8_t> allocate(std::size_t /*bytes*/) const override { return nullptr; }
  void copy(const CudaPicture& /*source*/, const CudaPicture& /*target*/) const override {}

 private:
  Owned<AVBufferRef, av_buffer_unref> device_{av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_VAAPI)};
};

}  // namespace blitlens::test
