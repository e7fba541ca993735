#pragma once

#include "core/backends/common/transfer_path.hpp"

// Each is defined in the file of its name, and listed in render/strategy.cpp.
namespace blitlens::opencv {

PathOpener open_umat_path;

}  // namespace blitlens::opencv
