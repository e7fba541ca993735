#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace blitlens {

enum class Memory : std::uint8_t {
  host,    ///< pageable
  pinned,  ///< on the host and within a device's reach: staging buffers and mapped PBOs
  cuda,
  opencl,
  gl,
};

constexpr bool is_on_host(Memory memory) {
  return memory == Memory::host || memory == Memory::pinned;
}

constexpr std::string_view name(Memory memory) {
  constexpr std::array names{"host", "pinned", "CUDA", "OpenCL", "GL"};
  return names.at(static_cast<std::size_t>(memory));
}

// Views are templates over their address type, so a host pointer cannot reach a kernel.

using HostAddress = std::uint8_t*;

struct CudaAddress {
  std::uint8_t* pointer = nullptr;

  CudaAddress operator+(std::size_t bytes) const { return {pointer + bytes}; }
};

}  // namespace blitlens
