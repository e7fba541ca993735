#include "core/timing/nvtx.hpp"

#include <string>

#include <nvtx3/nvToolsExt.h>

namespace blitlens {

NvtxRange::NvtxRange(std::string_view name) {
  nvtxRangePushA(std::string(name).c_str());
}

NvtxRange::~NvtxRange() {
  nvtxRangePop();
}

}  // namespace blitlens
