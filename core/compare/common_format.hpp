#pragma once

#include <string>
#include <vector>

#include "core/image/frame.hpp"

namespace blitlens {

/// What has to be done to the samples of two frames before they can be measured against each other,
/// as short sentences such as "B is scaled from 1280x720 to 1920x1080". Empty if nothing has.
std::vector<std::string> conversions_between(const Frame& a, const Frame& b);

}  // namespace blitlens
