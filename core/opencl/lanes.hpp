#pragma once

#include "core/backend/lane.hpp"

namespace blitlens::opencl {

LaneOpener open_pageable_lane;
LaneOpener open_pinned_lane;
LaneOpener open_mapped_lane;
LaneOpener open_svm_lane;
LaneOpener open_pbo_lane;
LaneOpener open_texture_lane;

PinnedSource pinned_allocator;

}  // namespace blitlens::opencl
