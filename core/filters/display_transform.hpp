#pragma once

#include <memory>
#include <vector>

#include "blitlens/display.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// The constants and curves that kernels/float/display.h reads.
using DisplayTable = std::shared_ptr<const std::vector<float>>;

/// The transform from a working image's values to sRGB. Null if they are shown as they are. Equal
/// arguments on one thread give the same table, so that a device's copy of it is reused.
DisplayTable display_table(const WorkingFormat& format, const DisplaySettings& settings);

}  // namespace blitlens
