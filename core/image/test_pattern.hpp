#pragma once

#include "core/image/frame.hpp"

namespace blitlens {

/// Noise in pageable memory, different for each seed, so that a stale frame, a wrong pitch and a
/// lost edge all show.
Frame make_test_pattern(const PictureFormat& format, unsigned seed);

}  // namespace blitlens
