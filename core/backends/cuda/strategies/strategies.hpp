#pragma once

#include "core/backends/common/transfer_path.hpp"

// Each opener is defined in the file named after its strategy, and listed in render/strategy.cpp.
namespace blitlens::cuda {

PathOpener open_pageable_path;
PathOpener open_pinned_path;
PathOpener open_pbo_path;
PathOpener open_texture_path;
PathOpener open_external_path;
PathOpener open_eglimage_path;

}  // namespace blitlens::cuda
