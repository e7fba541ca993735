#pragma once

#include "core/backend/lane.hpp"

namespace blitlens::cpu {

LaneOpener open_upload_lane;
LaneOpener open_pbo_lane;

}  // namespace blitlens::cpu
