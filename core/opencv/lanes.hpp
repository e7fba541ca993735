#pragma once

#include "core/backend/lane.hpp"

namespace blitlens::opencv {

LaneOpener open_umat_lane;

}  // namespace blitlens::opencv
