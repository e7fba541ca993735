#pragma once

#include <span>

#include "core/filters/kernel_source.hpp"
#include "core/filters/operations.hpp"
#include "core/image/frame.hpp"
#include "core/opencl/program.hpp"

namespace blitlens::opencl {

class UserProgram final : public KernelBuild {
 public:
  /// Throws as a KernelCompiler does.
  UserProgram(const cl::Context& context, const cl::Device& device, const KernelSource& source);

  /// Both views begin where their allocations do.
  void launch(Queue& queue, const DeviceRgba& source, const DeviceRgba& target, FrameNumber number,
              std::span<const float> arguments);

 private:
  Program program_;
};

}  // namespace blitlens::opencl
