#pragma once

#include <QStringList>

#include "core/render/pixel_probe.hpp"

// Converts a picture's values, and the format that they are in, to text.
namespace blitlens::ui {

/// A whole number, or a float with just enough digits to identify it, or "NaN", "inf" or "-inf".
QString sample_text(double value);
/// A value with four significant digits, or all of its whole part. If it is one of several values
/// that are only `spread` apart, it gets the further digits that tell them apart.
QString rounded_text(double value, double spread = 0);
/// A minimum or maximum. It has only four digits if it stands for an integer that a float cannot
/// hold.
QString extreme_text(double value, bool is_wide_integer);
/// Such as "+1.5 EV".
QString exposure_text(double stops);

/// A pixel's channels, such as {"Y 90", "U 100", "V 170"}. A single channel has no letter.
QStringList source_channels(const PixelReading& reading);
QStringList channels_before(const PixelReading& reading);
QStringList channels_after(const PixelReading& reading);
/// The luminance of an HDR pixel, as "203" or, with a filter on, "203 → 96.5". Empty for SDR.
QString nits_text(const PixelReading& reading);
/// A whole reading on one line, such as "12, 40   R 255 G 0 B 16 → R 0 G 255 B 239   mask 3  cat".
QString probe_text(const PixelReading& reading);

/// Whether the picture has an ICC profile that is applied for display.
bool uses_profile(const Colour& colour);
/// The format in which the filters run, such as "RGBA 16-bit". If a user's kernel changes it, the
/// last format follows.
QString working_format_text(const FrameMetadata& frame);

}  // namespace blitlens::ui
