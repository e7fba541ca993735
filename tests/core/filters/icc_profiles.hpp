#pragma once

#include <array>
#include <cstdint>

#include "core/image/colour.hpp"

// ICC profiles that Little CMS makes for the tests.
namespace blitlens::test::icc {

IccProfile srgb();
/// Adobe RGB's primaries, with a different gamma in each channel.
IccProfile wide_gamut();
IccProfile grey(double gamma);
/// A look-up table that no matrix can replace: it turns hues more as they get lighter.
IccProfile look_up_table();
IccProfile cmyk();

/// Little CMS's own conversion of one colour to sRGB. A grey profile uses the first level.
std::array<std::uint8_t, 3> to_srgb(const IccProfile& profile, std::array<std::uint8_t, 3> levels);

}  // namespace blitlens::test::icc
