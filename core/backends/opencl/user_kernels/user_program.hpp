#pragma once

#include <map>
#include <span>

#include "core/backends/opencl/runtime/program.hpp"
#include "core/backends/opencl/user_kernels/outside_flag.hpp"
#include "core/backends/opencl/user_kernels/stoppable.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/user_kernels/kernel_source.hpp"
#include "core/image/frame.hpp"

namespace blitlens::opencl {

/// Whether a kernel for a CPU is compiled so that it can be stopped, which slows its loops a
/// little.
enum class Stoppable : std::uint8_t { no, on_cpu };

class UserProgram final : public KernelBuild {
 public:
  /// Throws as a KernelCompiler does.
  UserProgram(const cl::Context& context, const cl::Device& device, const KernelSource& source,
              Stoppable stoppable);

  bool wrote_outside() const override;
  bool can_be_stopped() const override { return stop_flag_.has_value(); }
  void set_stop(bool stop) override;

  /// Both views begin where their buffers do.
  void launch(const Device& device, Queue& queue, const DeviceRgba& source,
              const DeviceRgba& target, FrameNumber number, std::span<const float> arguments);
  /// One for each context. The arguments are those of its constructor.
  OutsideFlag& outside_flag(const Device& device, const Queue& idle);

 private:
  Program& program_in(const Device& device);

  std::optional<StopFlag> stop_flag_;
  // It is compiled in one context, on any thread, and loaded into others where it is launched.
  cl_context compiled_in_;
  std::map<cl_context, Program> programs_;
  std::map<cl_context, OutsideFlag> outside_flags_;  // last, since they wait for the kernel
};

}  // namespace blitlens::opencl
