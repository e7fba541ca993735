#pragma once

#include <cstddef>

#include "core/base/ownership.hpp"
#include "core/image/memory.hpp"
#include "core/source/remote/descriptor.hpp"

namespace blitlens::remote {

/// Creates zeroed host memory that has no name, and whose size can never change.
Descriptor create_shared_memory(std::size_t bytes);

/// A mapping of memory from `create_shared_memory`. It needs the descriptor only while it is made,
/// and a forked child does not inherit it.
class SharedMemory : Immovable {
 public:
  /// Throws if the memory is smaller than `bytes` or could shrink, since an access past its end
  /// would kill this process.
  SharedMemory(const Descriptor& memory, std::size_t bytes);
  ~SharedMemory();

  HostAddress start() const { return static_cast<HostAddress>(start_); }
  template <class T>
  T& as() const {
    return *static_cast<T*>(start_);
  }
  std::size_t bytes() const { return bytes_; }

 private:
  void* start_ = nullptr;
  std::size_t bytes_;
};

}  // namespace blitlens::remote
