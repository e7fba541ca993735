#include "core/opencl/program.hpp"

#include <algorithm>
#include <string>

#include "embedded/opencl_kernels.hpp"

namespace blitlens::opencl {

Program::Program(const Device& device, Writes writes)
    : program_(make<cl::Program>("clCreateProgramWithSource", device.context(),
                                 std::string(embedded::opencl_kernels), false)) {
  if (program_.build(device.get(), writes == Writes::images ? "-DTARGET_IS_IMAGE" : "") !=
      CL_SUCCESS) {
    std::string log = program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.get());
    std::ranges::replace(log, '\n', ' ');
    throw Error("the OpenCL compiler rejected the filters: {}", log);
  }
}

const cl::Kernel& Program::kernel(std::string_view name, unsigned svm_arguments) {
  cl::Kernel& kernel = kernels_[{name, svm_arguments}];
  if (kernel() == nullptr) {
    kernel = make<cl::Kernel>("clCreateKernel", program_, std::string(name).c_str());
  }
  return kernel;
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
  if (const auto* svm = std::get_if<SvmPointer>(&plane.start.base)) {
    check(clSetKernelArgSVMPointer(kernel_->get(), count_++, svm->start),
          "clSetKernelArgSVMPointer");
  } else {
    add(std::get<cl_mem>(plane.start.base));
  }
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
