#pragma once

#include "core/image/annotations.hpp"

namespace blitlens::api {

/// Throws std::invalid_argument for a mask that cannot be shown. The result's mask may refer to the
/// caller's memory, and does not keep it alive.
FrameAnnotations annotations_of(const Annotations& annotations);

}  // namespace blitlens::api
