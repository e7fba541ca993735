#pragma once

#include "core/backends/common/transfer_path.hpp"

// Each opener is defined in the file named after its strategy, and listed in render/strategy.cpp.
namespace blitlens::opencv {

PathOpener open_umat_path;

}  // namespace blitlens::opencv
