#pragma once

#include <cstddef>

#include "core/backends/cuda/runtime/device.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/base/ownership.hpp"
#include "core/gl/pixel_buffer.hpp"

namespace blitlens::cuda {

/// Device memory that another API or process can import, unlike memory from cudaMalloc. Also unlike
/// cudaFree, freeing it does not wait for the device.
class ExportableMemory : Immovable {
 public:
  /// Rounds the size up to the device's allocation granularity.
  ExportableMemory(const Device& device, std::size_t bytes);
  /// Imports memory that another process has exported on this device. The caller keeps the
  /// descriptor, and may close it at once.
  ExportableMemory(const Device& device, const gl::ForeignMemory& exported);
  ~ExportableMemory();

  CudaAddress start() const;
  std::size_t bytes() const { return bytes_; }
  /// Exports the memory as a new file descriptor, which the caller owns.
  gl::ForeignMemory export_descriptor() const;

 private:
  /// Gives the allocation an address.
  void map(const Device& device);
  void free() const noexcept;

  std::size_t bytes_ = 0;
  CUmemGenericAllocationHandle allocation_ = 0;
  CUdeviceptr address_ = 0;
};

}  // namespace blitlens::cuda
