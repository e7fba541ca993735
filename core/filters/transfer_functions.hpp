#pragma once

#include <array>
#include <optional>

#include "core/image/colour.hpp"

// The curves between signals, which run from 0 to 1, and light.
namespace blitlens {

/// HDR's reference white (ITU-R BT.2408), which is shown as SDR's white.
inline constexpr double white_nits = 203;
/// The display that HLG is rendered for, and the system gamma of that display (ITU-R BT.2100).
inline constexpr double hlg_peak_nits = 1000;
inline constexpr double hlg_gamma = 1.2;
/// The share of R, G and B in BT.2020's luminance.
inline constexpr std::array bt2020_luminance{0.2627, 0.6780, 0.0593};

double pq_nits(double signal);
double pq_signal(double nits);
/// From 0 to 1.
double hlg_scene_light(double signal);
double srgb_light(double signal);
double srgb_signal(double light);

/// The luminance of a PQ or HLG signal on an HDR display, in nits. Empty for any other transfer.
std::optional<double> luminance_nits(const std::array<double, 3>& signal, const Colour& colour);

}  // namespace blitlens
