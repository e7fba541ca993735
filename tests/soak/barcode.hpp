#pragma once

#include <bitset>
#include <filesystem>
#include <span>
#include <vector>

#include <QImage>

#include "core/filters/filter.hpp"
#include "core/image/frame.hpp"

// Clips in which each picture encodes its clip and frame number as black and white bars.

namespace blitlens::test {

/// From the left: 6 bars for the frame number, 3 for the clip, a white bar and a black bar.
using Barcode = std::bitset<11>;

struct BarcodeClip {
  static constexpr FrameNumber frames = 60;

  unsigned id = 0;
  std::filesystem::path path;
  FrameNumber resizes_at = 0;  ///< the first frame after a change of size, if any
  bool suits_nvdec = true;

  /// The barcode that frame `number` should show after `filters`.
  Barcode expected(FrameNumber number, const FilterChain& filters) const;
};

/// Generates clips with different codecs, sizes and GOPs. All are twice as wide as they are high.
std::vector<BarcodeClip> barcode_clips();

/// The names of the filters whose effect BarcodeClip::expected can predict.
std::span<const char* const> barcode_filters();

/// Reads the barcode from a view in which the picture is zoomed to fit. Throws if a bar is neither
/// black nor white.
Barcode read_barcode(const QImage& view);

}  // namespace blitlens::test
