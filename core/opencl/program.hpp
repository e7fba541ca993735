#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "core/opencl/memory.hpp"

namespace blitlens::opencl {

/// The kernels of kernels.cl, built for one kind of target.
class Program {
 public:
  enum class Writes : std::uint8_t { buffers, images };

  /// Compiles, which can take seconds until the driver has it cached.
  Program(const Device& device, Writes writes);

  /// Queues a kernel, whose name is in static storage, over at least `items`. Views and planes
  /// become the several arguments that kernels.cl takes for them.
  void launch(Queue& queue, std::string_view name, Size items, const auto&... arguments) {
    unsigned svm_arguments = 0;
    ((svm_arguments = (2 * svm_arguments) + (is_svm(arguments) ? 1 : 0)), ...);
    Arguments list(kernel(name, svm_arguments));
    (list.add(arguments), ...);
    enqueue(queue, list.kernel(), items);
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
    void add(const Plane<Address>& plane);
    void add(const DeviceRgba& target);
    void add(const ImageRgba& target);

   private:
    void add_bytes(std::span<const std::byte> value);

    const cl::Kernel* kernel_;
    cl_uint count_ = 0;
  };

  static bool is_svm(const auto& /*plain*/) { return false; }
  static bool is_svm(const Plane<Address>& plane) {
    return std::holds_alternative<SvmPointer>(plane.start.base);
  }
  static bool is_svm(const DeviceRgba& view) { return is_svm(view.plane); }

  /// One object for each mix of buffers and SVM. Once an argument has been an SVM pointer, NVIDIA's
  /// driver 580 hangs or answers CL_INVALID_KERNEL_ARGS when a buffer takes its place.
  const cl::Kernel& kernel(std::string_view name, unsigned svm_arguments);
  static void enqueue(Queue& queue, const cl::Kernel& kernel, Size items);

  cl::Program program_;
  std::map<std::pair<std::string_view, unsigned>, cl::Kernel> kernels_;
};

}  // namespace blitlens::opencl
