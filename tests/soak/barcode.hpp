#pragma once

#include <bitset>
#include <filesystem>
#include <span>
#include <vector>

#include <QImage>

#include "core/filters/filter.hpp"
#include "core/image/frame.hpp"

// Clips whose every picture spells, in black and white bars, which frame of which clip it is.

namespace blitlens::test {

/// From the left: 6 bars for the frame, 3 for the clip, a white one and a black one.
using Barcode = std::bitset<11>;

struct BarcodeClip {
  static constexpr FrameNumber frames = 60;

  unsigned id = 0;
  std::filesystem::path path;
  FrameNumber resizes_at = 0;  ///< the first frame of another size, if it has one
  bool suits_nvdec = true;

  /// What the frame looks like after the filters.
  Barcode expected(FrameNumber number, const FilterChain& filters) const;
};

/// Of different codecs, sizes and GOPs, all twice as wide as high. Makes them.
std::vector<BarcodeClip> barcode_clips();

/// Those whose effect `expected` knows.
std::span<const char* const> barcode_filters();

/// From a view that the picture has been fitted into. Throws if a bar is not black or white.
Barcode read_barcode(const QImage& view);

}  // namespace blitlens::test
