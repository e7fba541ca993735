#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <variant>

#include "core/backends/opencl/runtime/memory.hpp"
#include "core/backends/opencl/runtime/queue.hpp"

namespace blitlens::opencl {

/// Builds a program, and returns either the program or the compiler's log on failure. Can block for
/// seconds unless the driver has cached the build.
std::variant<cl::Program, std::string> build_program(const cl::Context& context,
                                                     const cl::Device& device,
                                                     const std::string& text,
                                                     const std::string& options);

/// A built program, and the one kernel in it that is used.
class Program {
 public:
  /// `kernel` is the kernel's name, and must be in static storage.
  Program(cl::Program program, const char* kernel, Size group)
      : program_(std::move(program)), name_(kernel), group_(group) {}

  Size group() const { return group_; }
  /// Loads this program's binary into another context on the same device, without recompiling.
  Program loaded_in(const Device& device) const;
  /// Releases the kernel objects that hold SVM pointers. They are recreated when needed.
  void release_svm_kernels();

  /// Queues the kernel over `groups` work-groups. A view or a plane expands to the several
  /// arguments that kernels.cl declares for it, and a span expands to one argument per element.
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
    void add(const DevicePixels& target);
    void add(const ImagePixels& target);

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
  static bool is_svm(const DevicePixels& view) { return is_svm(view.plane); }

  /// Returns a separate kernel object for each combination of buffer and SVM arguments, given as a
  /// bit mask. Once an argument has been an SVM pointer, setting it to a buffer makes NVIDIA's
  /// driver 580 hang or return CL_INVALID_KERNEL_ARGS.
  const cl::Kernel& kernel(unsigned svm_arguments);
  void enqueue(Queue& queue, const cl::Kernel& kernel, Size groups) const;

  cl::Program program_;
  const char* name_;
  Size group_;
  std::map<unsigned, cl::Kernel> kernels_;
};

}  // namespace blitlens::opencl
