#pragma once

#include <array>
#include <cstdint>

namespace blitlens {

struct SsimStop {
  double ssim = 1;
  std::array<std::uint8_t, 3> rgb{};
};

/// The colours of the SSIM heat map, which get brighter as the pictures get less alike. A value
/// between two stops has a linear blend of their colours, and a value below the last has its
/// colour. The stops crowd towards 1, where most encodes lie, so a legend should space them evenly.
inline constexpr std::array<SsimStop, 6> ssim_scale{{{1.0, {0, 0, 0}},
                                                     {0.98, {40, 24, 120}},
                                                     {0.95, {150, 36, 130}},
                                                     {0.9, {230, 80, 50}},
                                                     {0.8, {252, 190, 30}},
                                                     {0.5, {255, 255, 230}}}};

}  // namespace blitlens
