#pragma once

#include <array>

#include "core/image/frame.hpp"
#include "core/timing/frame_timings.hpp"

namespace blitlens {

struct Plan;
struct Strategy;

/// What a finished texture holds.
struct FrameMetadata {
  Presentation presentation;
  PictureFormat source;
  const Strategy* strategy = nullptr;
  Generation generation = 0;
  Coding coding;
  Memory memory = Memory::host;                   ///< that the source was in
  std::array<std::size_t, max_planes> pitches{};  ///< of the source's planes
  bool is_from_cache = false;
  bool is_filtered = false;
  bool was_downloaded = false;  ///< the strategy could not read the device memory that it was in

  bool operator==(const FrameMetadata&) const = default;
};

FrameMetadata metadata_for(const Frame& frame, const Plan& plan, Generation generation);

}  // namespace blitlens
