#pragma once

#include "core/backends/common/transfer_path.hpp"

// Each opener is defined in the file named after its strategy, and listed in render/strategy.cpp.
namespace blitlens::opencl {

PathOpener open_pageable_path;
PathOpener open_pinned_path;
PathOpener open_mapped_path;
PathOpener open_svm_path;
PathOpener open_pbo_path;
PathOpener open_texture_path;

}  // namespace blitlens::opencl
