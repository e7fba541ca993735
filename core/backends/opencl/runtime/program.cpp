#include "core/backends/opencl/runtime/program.hpp"

namespace blitlens::opencl {

std::variant<cl::Program, std::string> build_program(const cl::Context& context,
                                                     const cl::Device& device,
                                                     const std::string& text,
                                                     const std::string& options) {
  auto program = make<cl::Program>("clCreateProgramWithSource", context, text, false);
  if (program.build(device, options.c_str()) != CL_SUCCESS) {
    return program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
  }
  return program;
}

Program Program::loaded_in(const Device& device) const {
  const auto copy =
      make<cl::Program>("clCreateProgramWithBinary", device.context(), std::vector{device.get()},
                        program_.getInfo<CL_PROGRAM_BINARIES>(), nullptr);
  check(copy.build(device.get()), "clBuildProgram");
  return {copy, name_, group_};
}

void Program::release_svm_kernels() {
  std::erase_if(kernels_, [](const auto& entry) { return entry.first != 0; });
}

const cl::Kernel& Program::kernel(unsigned svm_arguments) {
  cl::Kernel& kernel = kernels_[svm_arguments];
  if (kernel() == nullptr) {
    kernel = make<cl::Kernel>("clCreateKernel", program_, name_);
  }
  return kernel;
}

void Program::enqueue(Queue& queue, const cl::Kernel& kernel, Size groups) const {
  const cl::NDRange group(group_.width, group_.height);
  const cl::NDRange range(group[0] * groups.width, group[1] * groups.height);
  queue.enqueue("clEnqueueNDRangeKernel", [&](const cl::CommandQueue& commands, cl::Event* event) {
    return commands.enqueueNDRangeKernel(kernel, cl::NullRange, range, group, nullptr, event);
  });
}

void Program::Arguments::add(std::span<const float> values) {
  for (const float value : values) {
    add(value);
  }
}

void Program::Arguments::add(const Allocation& allocation) {
  if (const auto* svm = std::get_if<SvmPointer>(&allocation)) {
    check(clSetKernelArgSVMPointer(kernel_->get(), count_++, svm->start),
          "clSetKernelArgSVMPointer");
  } else {
    add(std::get<cl_mem>(allocation));
  }
}

void Program::Arguments::add(const Plane<Address>& plane) {
  add(plane.start.base);
  add(cl_ulong{plane.start.offset});
  add(static_cast<cl_int>(plane.pitch));
}

void Program::Arguments::add(const DevicePixels& target) {
  add(target.plane);
  add(target.size.width);
  add(target.size.height);
}

void Program::Arguments::add(const ImagePixels& target) {
  add(target.image);
  add(target.size.width);
  add(target.size.height);
}

void Program::Arguments::add_bytes(std::span<const std::byte> value) {
  check(clSetKernelArg(kernel_->get(), count_++, value.size(), value.data()), "clSetKernelArg");
}

}  // namespace blitlens::opencl
