#pragma once

#include "core/source/frame_source.hpp"

namespace blitlens::ui {

/// Whether the frames come from another program, through imshow or blitlenssink, with no decoder.
inline bool is_from_a_sender(const SourceStatus& source) {
  return source.info && source.info->container == "imshow";
}

}  // namespace blitlens::ui
