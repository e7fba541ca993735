#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "core/opencl/memory.hpp"

namespace blitlens::opencl {

/// The kernels of kernels.cl, built for one kind of target.
class Program {
 public:
  enum class Writes : std::uint8_t { buffers, images };

  /// Compiles, which can take seconds until the driver has it cached.
  Program(const Device& device, Writes writes);

  /// Queues a kernel over at least `items`. Views and planes become the several arguments that
  /// kernels.cl takes for them.
  void launch(Queue& queue, std::string_view name, Size items, const auto&... arguments) {
    Arguments list(kernels_.find(name)->second);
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

  static void enqueue(Queue& queue, const cl::Kernel& kernel, Size items);

  std::map<std::string, cl::Kernel, std::less<>> kernels_;
};

}  // namespace blitlens::opencl
