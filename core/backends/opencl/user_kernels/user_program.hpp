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

/// Whether kernels for a CPU device are compiled with stop checks, which slow their loops a little.
enum class Stoppable : std::uint8_t { no, on_cpu };

class UserProgram final : public KernelBuild {
 public:
  /// Compiles the kernel. Throws the same errors as a KernelCompiler.
  UserProgram(const cl::Context& context, const cl::Device& device, const KernelSource& source,
              Stoppable stoppable);

  bool wrote_outside() const override;
  bool can_be_stopped() const override { return stop_flag_.has_value(); }
  void set_stop(bool stop) override;

  /// Queues the kernel. `source` and `target` must start at offset 0 of their buffers.
  void launch(const Device& device, Queue& queue, const DevicePixels& source,
              const DevicePixels& target, FrameNumber number, std::span<const float> arguments);
  /// Returns the flag for the device's context. On first use, the arguments go to OutsideFlag's
  /// constructor.
  OutsideFlag& outside_flag(const Device& device, const Queue& idle);

 private:
  Program& program_in(const Device& device);

  std::optional<StopFlag> stop_flag_;
  // The program is compiled in one context, on any thread, and its binary is loaded into each other
  // context in which it is launched.
  cl_context compiled_in_;
  std::map<cl_context, Program> programs_;
  // Declared last, so destroyed first: their destructors wait for the kernel.
  std::map<cl_context, OutsideFlag> outside_flags_;
};

}  // namespace blitlens::opencl
