#pragma once

#include <optional>
#include <string>

#include "core/image/frame.hpp"

namespace blitlens {

/// What reading a file has so far shown to be wrong with it. For a sound file, nothing.
struct Damage {
  std::optional<FrameNumber> near;  ///< the first place where frames are lost or spoilt
  bool ends_early = false;
  std::optional<FrameNumber> last_frame;  ///< once it is known, damaged or not

  /// Takes in what another reading has found.
  void add(const Damage& other);
};

/// Such as "it is cut short or damaged, and stops at frame 26". Empty if nothing is wrong.
std::string describe(const Damage& damage);

}  // namespace blitlens
