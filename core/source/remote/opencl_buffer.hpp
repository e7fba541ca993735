#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "blitlens/handles.hpp"
#include "core/source/remote/shared_memory.hpp"

namespace blitlens::remote {

/// Shared host memory that OpenCL queues fill. After each write, the same queue stores a stamp at
/// the start of the memory, as a stream does in a cuda::SharedBufferWriter.
class OpenClBuffer : Immovable {
 public:
  /// The offset of the data.
  static constexpr std::size_t stamp_bytes = 4096;

  /// The memory has `stamp_bytes + capacity` bytes.
  OpenClBuffer(const Descriptor& memory, std::size_t capacity);
  /// Waits for the last write.
  ~OpenClBuffer();

  /// Calls `enqueue(start)`, which queues reads into the memory on the in-order `queue`, and
  /// returns the stamp without waiting. The reads run after the earlier writes, whatever their
  /// queues.
  std::uint32_t write(cl_command_queue queue, const std::function<void(HostAddress)>& enqueue);
  /// Whether every write has run.
  bool is_idle() const;

 private:
  struct Handles;

  SharedMemory memory_;
  std::unique_ptr<Handles> handles_;  // of the context that wrote last
  std::uint32_t stamp_ = 0;
};

}  // namespace blitlens::remote
