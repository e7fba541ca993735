#pragma once

#include <cstddef>

#include "core/backends/cuda/runtime/device.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/base/ownership.hpp"
#include "core/gl/pixel_buffer.hpp"

namespace blitlens::cuda {

/// Device memory that another API can import, which cudaMalloc's is not. Unlike that, it is freed
/// without waiting for the device.
class ExportableMemory : Immovable {
 public:
  /// Rounds up to the device's pages.
  ExportableMemory(const Device& device, std::size_t bytes);
  ~ExportableMemory();

  CudaAddress start() const;
  /// A new descriptor each time, which the caller owns.
  gl::ForeignMemory export_descriptor() const;

 private:
  void free() const noexcept;

  std::size_t bytes_ = 0;
  CUmemGenericAllocationHandle allocation_ = 0;
  CUdeviceptr address_ = 0;
};

}  // namespace blitlens::cuda
