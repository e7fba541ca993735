#include "core/media/io/damage.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace blitlens {

void Damage::add(const Damage& other) {
  near = near && other.near ? std::min(near, other.near) : std::max(near, other.near);
  ends_early = ends_early || other.ends_early;
  last_frame = other.last_frame ? other.last_frame : last_frame;
}

std::string describe(const Damage& damage) {
  // Truncation can corrupt as many frames as can be reordered.
  constexpr FrameNumber corrupted_by_truncation = 16;
  const auto& [near, ends_early, last_frame] = damage;
  const std::string end = last_frame ? fmt::format(", and stops at frame {}", *last_frame) : "";
  if (near && (!ends_early || (last_frame && *near + corrupted_by_truncation < *last_frame))) {
    return fmt::format("it is damaged near frame {}{}{}", *near, ends_early ? ", is cut short" : "",
                       end);
  }
  return ends_early ? "it is cut short or damaged" + end : "";
}

}  // namespace blitlens
