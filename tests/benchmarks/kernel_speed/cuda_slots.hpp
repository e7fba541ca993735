#pragma once

#include <vector>

#include "core/backends/cuda/backend.hpp"
#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {

/// The common base of the rigs that work in CUDA memory.
class CudaSlots : public Rig {
 public:
  explicit CudaSlots(Backends& backends) : backend_(&backends.get<cuda::Backend>()) {}

  void load(std::span<const Frame> frames) final {
    slots_.clear();
    for (const Frame& frame : frames) {
      const PictureFormat& format = frame.format();
      // NPP's fastest calls have no border handling, and read beyond the picture.
      const std::size_t margin = 64 * target_format(format).extent(0).row_bytes;
      cuda::DeviceMemory source(format.bytes() + (2 * margin));
      cuda::DeviceMemory target(target_format(format).bytes());
      const auto picture = CudaPicture::packed(format, source.start() + margin);
      const auto view = cuda::DevicePixels::packed(target_format(format), target.start());
      backend_->stream().copy(std::get<HostPicture>(frame.picture), picture);
      slots_.push_back({picture, view, std::move(source), std::move(target)});
    }
  }

  void finish() final { backend_->stream().synchronize(); }

 protected:
  struct Slot {
    CudaPicture picture;
    cuda::DevicePixels target;
    cuda::DeviceMemory source_memory;
    cuda::DeviceMemory target_memory;
  };

  cuda::Backend& backend() const { return *backend_; }
  const std::vector<Slot>& slots() const { return slots_; }

 private:
  cuda::Backend* backend_;
  std::vector<Slot> slots_;
};

}  // namespace blitlens::benchmark
