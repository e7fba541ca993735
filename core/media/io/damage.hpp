#pragma once

#include <optional>
#include <string>

#include "core/image/frame.hpp"

namespace blitlens {

/// The damage found in a file so far. `near` and `ends_early` are unset if the file is undamaged.
struct Damage {
  std::optional<FrameNumber> near;  ///< roughly the first frame that is lost or corrupt
  bool ends_early = false;
  std::optional<FrameNumber> last_frame;  ///< set once it is known, also for an undamaged file

  /// Merges in what another pass over the file has found.
  void add(const Damage& other);
};

/// Such as "it is cut short or damaged, and stops at frame 26". Empty if nothing is wrong.
std::string describe(const Damage& damage);

}  // namespace blitlens
