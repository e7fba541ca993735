#pragma once

#include <string_view>

#include "core/base/ownership.hpp"

namespace blitlens {

/// Marks this object's lifetime as a named range on the calling thread, for Nsight Systems. Does
/// nothing without a profiler attached, or in a build without the CUDA Toolkit.
class NvtxRange : Immovable {
 public:
  explicit NvtxRange(std::string_view name);
  ~NvtxRange();
};

}  // namespace blitlens
