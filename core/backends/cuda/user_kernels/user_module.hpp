#pragma once

#include <span>

#include <cuda.h>

#include "core/backends/cuda/kernels.hpp"
#include "core/backends/cuda/runtime/memory.hpp"
#include "core/backends/cuda/user_kernels/nvrtc.hpp"
#include "core/filters/operations.hpp"
#include "core/image/frame.hpp"

namespace blitlens::cuda {

/// A user's kernel, loaded on the calling thread's device.
class UserModule final : public KernelBuild {
 public:
  UserModule(const KernelSource& source, const Cubin& cubin);

  bool wrote_outside() const override;
  /// The flag that the margin check sets after an out-of-bounds write. It is in pinned memory,
  /// which kernels write directly.
  int* outside_flag() const { return reinterpret_cast<int*>(outside_flag_.start()); }

  void launch(const DevicePixels& source, const DevicePixels& target, FrameNumber number,
              std::span<const float> arguments, cudaStream_t stream) const;

 private:
  static void unload(CUmodule module);

  PinnedMemory outside_flag_{sizeof(int)};
  Owned<CUmod_st, unload> module_;
  CUfunction function_ = nullptr;
};

}  // namespace blitlens::cuda
