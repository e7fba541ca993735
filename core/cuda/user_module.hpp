#pragma once

#include <span>

#include <cuda.h>

#include "core/cuda/kernels.hpp"
#include "core/cuda/nvrtc.hpp"
#include "core/filters/operations.hpp"
#include "core/image/frame.hpp"

namespace blitlens::cuda {

/// A user's kernel, loaded on the calling thread's device.
class UserModule final : public KernelBuild {
 public:
  explicit UserModule(const Cubin& cubin);

  void launch(const DeviceRgba& source, const DeviceRgba& target, FrameNumber number,
              std::span<const float> arguments, cudaStream_t stream) const;

 private:
  static void unload(CUmodule module);

  Owned<CUmod_st, unload> module_;
  CUfunction function_ = nullptr;
};

}  // namespace blitlens::cuda
