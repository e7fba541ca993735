#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.hpp"

namespace blitlens {

/// Places in each API's list of devices. Empty for the device that drives GL.
struct DeviceChoice {
  std::optional<int> cuda;
  std::optional<int> opencl;

  bool operator==(const DeviceChoice&) const = default;
};

/// One API's devices, by name.
struct DeviceList {
  std::vector<std::string> names;
  std::optional<int> in_use;
};

inline Refusal no_such_device(std::string_view api, int index, int count) {
  return {fmt::format("there is no device {0}:{1}; the last is {0}:{2}", api, index, count - 1),
          "blitlens doctor lists them"};
}

}  // namespace blitlens
