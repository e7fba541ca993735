#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "blitlens/handles.hpp"
#include "blitlens/timings.hpp"

// An address type for each kind of memory. Views are templates over these types, so that passing a
// host pointer to a kernel does not compile.
namespace blitlens {

using HostAddress = std::uint8_t*;

struct CudaAddress {
  std::uint8_t* pointer = nullptr;

  CudaAddress operator+(std::size_t bytes) const { return {pointer + bytes}; }
  bool operator==(const CudaAddress&) const = default;
};

struct SvmPointer {
  void* start = nullptr;

  bool operator==(const SvmPointer&) const = default;
};

/// An offset into an OpenCL buffer or SVM allocation, which this does not own.
struct OpenClAddress {
  using Allocation = std::variant<cl_mem, SvmPointer>;

  Allocation base;
  std::size_t offset = 0;

  OpenClAddress operator+(std::size_t bytes) const { return {base, offset + bytes}; }
  bool operator==(const OpenClAddress&) const = default;
};

}  // namespace blitlens
