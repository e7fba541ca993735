#pragma once

#include "core/backends/common/transfer_path.hpp"

// Each is defined in the file of its name, and listed in render/strategy.cpp.
namespace blitlens::cpu {

PathOpener open_upload_path;
PathOpener open_pbo_path;

}  // namespace blitlens::cpu
