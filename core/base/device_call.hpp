#pragma once

#include <source_location>
#include <string_view>

#include "core/base/error.hpp"

namespace blitlens {

/// Identifies a CUDA or OpenCL call whose status is checked: its name, for the error message, and
/// its place in the source, which tells apart calls of the same name. A name converts to this.
struct DeviceCall {
  // NOLINTNEXTLINE(google-explicit-constructor)
  DeviceCall(const char* call, std::source_location where = std::source_location::current())
      : name(call), site(where) {}

  std::string_view name;
  std::source_location site;
};

/// The failure of a CUDA call. It can occur under any strategy, since NVDEC's frames are in CUDA
/// memory.
class CudaError : public Error {
 public:
  using Error::Error;
};

}  // namespace blitlens
