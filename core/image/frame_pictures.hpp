#pragma once

#include <algorithm>
#include <array>

#include "core/image/annotations.hpp"

namespace blitlens {

/// The mask of a frame's annotations, or null.
inline const Frame* mask_of(const Frame& frame) {
  return frame.annotations && frame.annotations->mask ? &*frame.annotations->mask : nullptr;
}

/// The frame itself, its reference, its mask, and the wide integers of the frame and of the mask.
/// An entry is null if the frame has no such picture.
inline std::array<const Frame*, 5> pictures_of(const Frame& frame) {
  const auto elements_of = [](const std::optional<WideIntegers>& integers) {
    return integers ? &integers->elements : nullptr;
  };
  const FrameAnnotations* annotations = frame.annotations.get();
  return {&frame, frame.reference.get(), mask_of(frame),
          annotations != nullptr ? elements_of(annotations->picture_integers) : nullptr,
          annotations != nullptr ? elements_of(annotations->mask_integers) : nullptr};
}

/// Whether any of the frame's pictures is in CUDA's memory.
inline bool holds_cuda_memory(const Frame& frame) {
  return std::ranges::any_of(pictures_of(frame), [](const Frame* picture) {
    return picture != nullptr && picture->memory() == Memory::cuda;
  });
}

}  // namespace blitlens
