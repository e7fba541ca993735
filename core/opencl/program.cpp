#include "core/opencl/program.hpp"

#include <algorithm>
#include <vector>

#include "embedded/opencl_kernels.hpp"

namespace blitlens::opencl {

Program::Program(const Device& device, Writes writes) {
  auto program = make<cl::Program>("clCreateProgramWithSource", device.context(),
                                   std::string(embedded::opencl_kernels), false);
  if (program.build(device.get(), writes == Writes::images ? "-DTARGET_IS_IMAGE" : "") !=
      CL_SUCCESS) {
    std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.get());
    std::ranges::replace(log, '\n', ' ');
    throw Error("the OpenCL compiler rejected the filters: {}", log);
  }
  std::vector<cl::Kernel> kernels;
  check(program.createKernels(&kernels), "clCreateKernelsInProgram");
  for (const cl::Kernel& kernel : kernels) {
    kernels_.emplace(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), kernel);
  }
}

void Program::enqueue(Queue& queue, const cl::Kernel& kernel, Size items) {
  // Fixed, because PoCL compiles a kernel anew for each size of work-group.
  constexpr Size group{32, 4};
  const auto whole_groups = [](int count, int group_length) {
    return static_cast<std::size_t>(divide_up(count, group_length)) * group_length;
  };
  const cl::NDRange range(whole_groups(items.width, group.width),
                          whole_groups(items.height, group.height));
  queue.enqueue("clEnqueueNDRangeKernel", [&](const cl::CommandQueue& commands, cl::Event* event) {
    return commands.enqueueNDRangeKernel(kernel, cl::NullRange, range,
                                         cl::NDRange(group.width, group.height), nullptr, event);
  });
}

void Program::Arguments::add(const Plane<Address>& plane) {
  add(plane.start.buffer);
  add(cl_ulong{plane.start.offset});
  add(static_cast<cl_int>(plane.pitch));
}

void Program::Arguments::add(const DeviceRgba& target) {
  add(target.plane);
  add(target.size.width);
  add(target.size.height);
}

void Program::Arguments::add(const ImageRgba& target) {
  add(target.image);
  add(target.size.width);
  add(target.size.height);
}

void Program::Arguments::add_bytes(std::span<const std::byte> value) {
  check(clSetKernelArg(kernel_->get(), count_++, value.size(), value.data()), "clSetKernelArg");
}

}  // namespace blitlens::opencl
