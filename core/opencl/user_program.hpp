#pragma once

#include <map>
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
  void launch(const Device& device, Queue& queue, const DeviceRgba& source,
              const DeviceRgba& target, FrameNumber number, std::span<const float> arguments);

 private:
  Program& program_in(const Device& device);

  // It is compiled in one context, on any thread, and loaded into others where it is launched.
  cl_context compiled_in_;
  std::map<cl_context, Program> programs_;
};

}  // namespace blitlens::opencl
