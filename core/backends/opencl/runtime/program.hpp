#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <variant>

#include "core/backends/opencl/runtime/memory.hpp"
#include "core/backends/opencl/runtime/queue.hpp"

namespace blitlens::opencl {

/// The program, or the compiler's log. Can take seconds until the driver has it cached.
std::variant<cl::Program, std::string> build_program(const cl::Context& context,
                                                     const cl::Device& device,
                                                     const std::string& text,
                                                     const std::string& options);

/// A built program, and the one kernel in it that is used.
class Program {
 public:
  /// `kernel` is in static storage.
  Program(cl::Program program, const char* kernel, Size group)
      : program_(std::move(program)), name_(kernel), group_(group) {}

  Size group() const { return group_; }
  /// The same program for another context on the same device, without compiling its source again.
  Program loaded_in(const Device& device) const;
  /// Drops the kernel objects that hold SVM pointers. They are made again when needed.
  void release_svm_kernels();

  /// Queues so many work-groups. Views and planes become the several arguments that kernels.cl
  /// takes for them, and a span becomes one for each element.
  void launch(Queue& queue, Size groups, const auto&... arguments) {
    unsigned svm_arguments = 0;
    ((svm_arguments = (2 * svm_arguments) + (is_svm(arguments) ? 1 : 0)), ...);
    Arguments list(kernel(svm_arguments));
    (list.add(arguments), ...);
    enqueue(queue, list.kernel(), groups);
  }

 private:
  class Arguments {
   public:
    explicit Arguments(const cl::Kernel& kernel) : kernel_(&kernel) {}
    const cl::Kernel& kernel() const { return *kernel_; }

    template <class Plain>
    void add(const Plain& value) {
      add_bytes(std::as_bytes(std::span(&value, 1)));
    }
    void add(std::span<const float> values);
    void add(const Allocation& allocation);
    void add(const Plane<Address>& plane);
    void add(const DeviceRgba& target);
    void add(const ImageRgba& target);

   private:
    void add_bytes(std::span<const std::byte> value);

    const cl::Kernel* kernel_;
    cl_uint count_ = 0;
  };

  static bool is_svm(const auto& /*plain*/) { return false; }
  static bool is_svm(const Allocation& allocation) {
    return std::holds_alternative<SvmPointer>(allocation);
  }
  static bool is_svm(const Plane<Address>& plane) { return is_svm(plane.start.base); }
  static bool is_svm(const DeviceRgba& view) { return is_svm(view.plane); }

  /// One object for each mix of buffers and SVM. Once an argument has been an SVM pointer, NVIDIA's
  /// driver 580 hangs or answers CL_INVALID_KERNEL_ARGS when a buffer takes its place.
  const cl::Kernel& kernel(unsigned svm_arguments);
  void enqueue(Queue& queue, const cl::Kernel& kernel, Size groups) const;

  cl::Program program_;
  const char* name_;
  Size group_;
  std::map<unsigned, cl::Kernel> kernels_;
};

}  // namespace blitlens::opencl
