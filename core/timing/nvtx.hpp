#pragma once

#include <string_view>

#include "core/base/ownership.hpp"

namespace blitlens {

/// Names a stretch of this thread's time for Nsight Systems. With no profiler attached, or in a
/// build without the CUDA Toolkit, it does nothing.
class NvtxRange : Immovable {
 public:
  explicit NvtxRange(std::string_view name);
  ~NvtxRange();
};

}  // namespace blitlens
