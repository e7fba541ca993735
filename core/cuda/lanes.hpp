#pragma once

#include "core/backend/lane.hpp"

namespace blitlens::cuda {

LaneOpener open_pageable_lane;
LaneOpener open_pbo_lane;
LaneOpener open_texture_lane;

}  // namespace blitlens::cuda
