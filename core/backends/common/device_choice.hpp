#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.hpp"

namespace blitlens {

namespace opencl {
class Device;
}

/// Which device each backend uses.
struct DeviceChoice {
  // Indices into each API's list of devices. Empty selects the device that GL runs on.
  std::optional<int> cuda;
  std::optional<int> opencl;

  // Options for the library, which has to work in the context that owns the caller's memory.
  bool keeps_cuda_context = false;  ///< use the thread's current CUDA context, if it has one
  std::shared_ptr<const blitlens::opencl::Device>
      callers_opencl;  ///< a device in the caller's context

  bool operator==(const DeviceChoice&) const = default;
};

/// The names of one API's devices, and the index of the device in use.
struct DeviceList {
  std::vector<std::string> names;
  std::optional<int> in_use;
};

inline Refusal no_such_device(std::string_view api, int index, int count) {
  return {fmt::format("there is no device {0}:{1}; the last is {0}:{2}", api, index, count - 1),
          "blitlens doctor lists the devices"};
}

}  // namespace blitlens
