#pragma once

#include "core/image/frame.hpp"

namespace blitlens {

/// A frame of random noise in pageable memory. Each seed gives different noise, so that a
/// comparison detects a stale frame, a wrong pitch or a missing edge.
Frame make_test_pattern(const PictureFormat& format, unsigned seed);

}  // namespace blitlens
