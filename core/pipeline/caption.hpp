#pragma once

#include <array>

#include "core/image/frame.hpp"
#include "core/timing/ledger.hpp"

namespace blitlens {

struct Plan;
struct Strategy;

/// What a finished texture holds.
struct Caption {
  Presentation presentation;
  PictureFormat source;
  const Strategy* strategy = nullptr;
  Configuration configuration = 0;
  Coding coding;
  Memory memory = Memory::host;                   ///< that the source was in
  std::array<std::size_t, max_planes> pitches{};  ///< of the source's planes
  bool is_from_cache = false;
  bool is_filtered = false;

  bool operator==(const Caption&) const = default;
};

Caption caption_for(const Frame& frame, const Plan& plan, Configuration configuration);

}  // namespace blitlens
