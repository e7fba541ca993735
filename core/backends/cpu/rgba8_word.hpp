#pragma once

#include <cstdint>

// An RGBA8 pixel as one 32-bit word.
namespace blitlens::cpu {

constexpr int channel_of(std::uint32_t pixel, int channel) {
  return static_cast<int>((pixel >> (8 * channel)) & 255U);
}

/// Returns the pixel with R, G and B replaced. Alpha is kept.
constexpr std::uint32_t with_levels(std::uint32_t pixel, int red, int green, int blue) {
  return (pixel & 0xff000000U) | static_cast<std::uint32_t>(red | (green << 8) | (blue << 16));
}

}  // namespace blitlens::cpu
