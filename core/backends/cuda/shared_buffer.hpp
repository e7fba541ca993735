#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/base/block_pool.hpp"
#include "core/base/ownership.hpp"
#include "core/image/memory.hpp"

// Device memory through which one process passes pictures to another, declared without CUDA's
// headers. After each picture, the writer's stream stores a stamp in the same memory. The reader
// therefore learns that a picture is complete with no help from any thread of the writer.
namespace blitlens::cuda {

/// The destructor waits for the last write.
class SharedBufferWriter : Immovable {
 public:
  virtual ~SharedBufferWriter() = default;

  /// The most bytes that a write may fill.
  virtual std::size_t capacity() const = 0;
  /// Identifies the GPU in every process, which its ordinal does not.
  virtual std::string pci_address() const = 0;
  /// A new file descriptor for the memory, which the caller owns.
  virtual int export_descriptor() const = 0;

  /// Calls `enqueue(start)`, which queues writes to the memory on the stream, and returns the
  /// stamp. They run after the earlier writes, whatever their streams. The stream is in the current
  /// context, which has this id and must be on the buffer's device.
  virtual std::uint32_t write(std::uint64_t context_id, cudaStream_t stream,
                              const std::function<void(CudaAddress)>& enqueue) = 0;
  /// Whether every write has run.
  virtual bool is_idle() const = 0;
};

/// Works in the device's primary context. The memory outlives the writer's process.
class SharedBufferReader : Immovable {
 public:
  virtual ~SharedBufferReader() = default;

  /// Whether the write that returned this stamp has run.
  virtual bool has_stamp(std::uint32_t stamp) const = 0;
  // These block until their copy is complete.
  /// Copies into a block on `device`, by default the buffer's own.
  virtual std::shared_ptr<std::uint8_t> read(std::size_t offset, std::size_t bytes,
                                             std::optional<int> device,
                                             BlockPool& blocks) const = 0;
  virtual void download(std::size_t offset, std::span<std::uint8_t> target) const = 0;
};

// These throw Unavailable if the build or the system has no CUDA.
/// Allocates on the device of the current context.
std::unique_ptr<SharedBufferWriter> create_shared_buffer(std::size_t least_capacity);
/// The arguments are those that the writer reports. The caller keeps the descriptor.
std::unique_ptr<SharedBufferReader> import_shared_buffer(int descriptor, std::size_t capacity,
                                                         const std::string& pci_address);

}  // namespace blitlens::cuda
