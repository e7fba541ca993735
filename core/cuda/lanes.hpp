#pragma once

#include "core/backend/lane.hpp"

namespace blitlens::cuda {

LaneOpener open_pageable_lane;
LaneOpener open_pinned_lane;
LaneOpener open_pbo_lane;
LaneOpener open_texture_lane;
LaneOpener open_external_lane;
LaneOpener open_eglimage_lane;

PinnedSource pinned_allocator;

}  // namespace blitlens::cuda
