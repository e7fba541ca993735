#pragma once

#include <algorithm>
#include <array>

#include "core/image/annotations.hpp"

namespace blitlens {

/// The mask of a frame's annotations, or null.
inline const Frame* mask_of(const Frame& frame) {
  return frame.annotations && frame.annotations->mask ? &*frame.annotations->mask : nullptr;
}

/// The frame itself, its reference and its mask. The last two are null if it has none.
inline std::array<const Frame*, 3> pictures_of(const Frame& frame) {
  return {&frame, frame.reference.get(), mask_of(frame)};
}

/// Whether the frame, its reference or its mask is in CUDA's memory.
inline bool holds_cuda_memory(const Frame& frame) {
  return std::ranges::any_of(pictures_of(frame), [](const Frame* picture) {
    return picture != nullptr && picture->memory() == Memory::cuda;
  });
}

}  // namespace blitlens
