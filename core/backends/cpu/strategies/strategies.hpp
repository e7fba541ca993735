#pragma once

#include "core/backends/common/transfer_path.hpp"

// Each opener is defined in the file named after its strategy, and listed in render/strategy.cpp.
namespace blitlens::cpu {

PathOpener open_upload_path;
PathOpener open_pbo_path;

}  // namespace blitlens::cpu
