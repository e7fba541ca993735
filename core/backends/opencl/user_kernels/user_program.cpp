#include "core/backends/opencl/user_kernels/user_program.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/backends/common/kernel_compiler.hpp"
#include "core/base/error.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens::opencl {
namespace {

/// Whether the kernel has the required signature. OpenCL itself would accept any four bytes for an
/// int or a float. The pointer arguments may have any pointee type.
bool takes_the_arguments(const cl::Kernel& kernel, std::size_t parameters) {
  constexpr auto leading =
      std::to_array<std::string_view>({"*", "int", "*", "int", "int", "int", "int"});
  if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() != leading.size() + parameters) {
    return false;
  }
  for (cl_uint i = 0; i < leading.size() + parameters; ++i) {
    const std::string_view wanted = i < leading.size() ? leading.at(i) : "float";
    const bool is_global =
        kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i) == CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (!kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i).ends_with(wanted) ||
        is_global != (wanted == "*")) {
      return false;
    }
  }
  return true;
}

/// Whether the device's kernels run on threads of this process.
bool runs_in_this_process(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  cl_bool is_unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified);
  return (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0 &&
         is_unified == CL_TRUE;
}

/// Builds a user's kernel, with stop checks if `stop_flag` is set. If the rewritten source does not
/// compile, this resets `stop_flag` and builds the original source.
cl::Program build_source(const cl::Context& context, const cl::Device& device,
                         const KernelSource& source, std::optional<StopFlag>& stop_flag) {
  const std::string options = "-cl-kernel-arg-info";
  if (stop_flag) {
    const auto built =
        build_program(context, device, stop_flag->make_stoppable(source.text), options + " -w");
    if (const auto* program = std::get_if<cl::Program>(&built)) {
      return *program;
    }
    stop_flag.reset();
  }
  const auto built = build_program(context, device, source.text, options);
  if (const auto* log = std::get_if<std::string>(&built)) {
    reject_kernel(source, *log);
  }
  return std::get<cl::Program>(built);
}

Program checked_program(const cl::Program& program, const cl::Device& device,
                        const KernelSource& source) {
  const cl::Kernel kernel(program, user_kernel_name);
  if (kernel() == nullptr || !takes_the_arguments(kernel, source.parameters.size())) {
    reject_arguments(source);
  }
  const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  const Size group = required[0] > 0
                         ? Size{static_cast<int>(required[0]), static_cast<int>(required[1])}
                         : user_kernel_group;
  // Check the limits now, because a failed launch would be reported as a failure of the strategy.
  const std::size_t most = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  if (required[2] > 1 || std::cmp_greater(group.width * group.height, most)) {
    throw Error("{}: the kernel's work-group has to be two-dimensional, with at most {} items",
                source.path.filename().string(), most);
  }
  const cl_ulong room = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) > room) {
    throw Error("{}: the kernel needs more than the device's {} bytes of local memory",
                source.path.filename().string(), room);
  }
  return {program, user_kernel_name, group};
}

}  // namespace

UserProgram::UserProgram(const cl::Context& context, const cl::Device& device,
                         const KernelSource& source, Stoppable stoppable)
    : KernelBuild(source.path), compiled_in_(context()) {
  if (stoppable == Stoppable::on_cpu && runs_in_this_process(device)) {
    stop_flag_.emplace();
  }
  const cl::Program program = build_source(context, device, source, stop_flag_);
  programs_.try_emplace(compiled_in_, checked_program(program, device, source));
}

bool UserProgram::wrote_outside() const {
  return std::ranges::any_of(outside_flags_,
                             [](const auto& entry) { return entry.second.is_set(); });
}

void UserProgram::set_stop(bool stop) {
  if (stop_flag_) {
    stop_flag_->set(stop);
  }
}

OutsideFlag& UserProgram::outside_flag(const Device& device, const Queue& idle) {
  return outside_flags_.try_emplace(device.context()(), device, idle).first->second;
}

Program& UserProgram::program_in(const Device& device) {
  cl_context context = device.context()();
  if (!programs_.contains(context)) {
    programs_.try_emplace(context, programs_.at(compiled_in_).loaded_in(device));
  }
  return programs_.at(context);
}

void UserProgram::launch(const Device& device, Queue& queue, const DevicePixels& source,
                         const DevicePixels& target, FrameNumber number,
                         std::span<const float> arguments) {
  Program& program = program_in(device);
  program.launch(queue, kernels::groups_for(source.size, program.group()), source.plane.start.base,
                 static_cast<cl_int>(source.plane.pitch), target.plane.start.base,
                 static_cast<cl_int>(target.plane.pitch), source.size.width, source.size.height,
                 static_cast<cl_int>(number), arguments);
}

}  // namespace blitlens::opencl
