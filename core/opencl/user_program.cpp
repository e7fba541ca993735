#include "core/opencl/user_program.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "core/backend/kernel_compiler.hpp"
#include "core/base/error.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens::opencl {
namespace {

/// OpenCL would take any four bytes for an int or a float. The pointers may be to anything.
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

Program compile(const cl::Context& context, const cl::Device& device, const KernelSource& source) {
  const auto built = build_program(context, device, source.text, "-cl-kernel-arg-info");
  if (const auto* log = std::get_if<std::string>(&built)) {
    reject_kernel(source, *log);
  }
  const auto& program = std::get<cl::Program>(built);
  const cl::Kernel kernel(program, user_kernel_name);
  if (kernel() == nullptr || !takes_the_arguments(kernel, source.parameters.size())) {
    reject_arguments(source);
  }
  const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  const Size group = required[0] > 0
                         ? Size{static_cast<int>(required[0]), static_cast<int>(required[1])}
                         : user_kernel_group;
  // A launch that failed would be blamed on the strategy.
  const std::size_t most = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  if (required[2] > 1 || std::cmp_greater(group.width * group.height, most)) {
    throw Error("{}: its work-group has to be two-dimensional, with at most {} items",
                source.path.filename().string(), most);
  }
  const cl_ulong room = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) > room) {
    throw Error("{}: it needs more than the device's {} bytes of local memory",
                source.path.filename().string(), room);
  }
  return {program, user_kernel_name, group};
}

}  // namespace

UserProgram::UserProgram(const cl::Context& context, const cl::Device& device,
                         const KernelSource& source)
    : compiled_in_(context()), programs_{{compiled_in_, compile(context, device, source)}} {}

Program& UserProgram::program_in(const Device& device) {
  cl_context context = device.context()();
  if (!programs_.contains(context)) {
    programs_.try_emplace(context, programs_.at(compiled_in_).loaded_in(device));
  }
  return programs_.at(context);
}

void UserProgram::launch(const Device& device, Queue& queue, const DeviceRgba& source,
                         const DeviceRgba& target, FrameNumber number,
                         std::span<const float> arguments) {
  Program& program = program_in(device);
  program.launch(queue, kernels::groups_for(source.size, program.group()), source.plane.start.base,
                 static_cast<cl_int>(source.plane.pitch), target.plane.start.base,
                 static_cast<cl_int>(target.plane.pitch), source.size.width, source.size.height,
                 static_cast<cl_int>(number), arguments);
  program.release_svm_kernels();
}

}  // namespace blitlens::opencl
