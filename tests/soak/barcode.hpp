#pragma once

#include <bitset>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <QImage>

#include "core/image/frame.hpp"

// Clips in which each picture encodes its clip and frame number as black and white bars.

namespace blitlens::test {

/// From the left: 6 bars for the frame number, 3 for the clip, a white bar and a black bar.
using Barcode = std::bitset<11>;

/// A step of the filter chain, as far as the barcode can tell.
struct BarcodeStep {
  std::string name;  ///< one of `barcode_filters`, or empty for a filter that makes bars unreadable
  std::optional<Rect> region;
  bool is_on = true;

  bool operator==(const BarcodeStep&) const = default;
};

struct BarcodeClip {
  static constexpr FrameNumber frames = 60;
  /// Every clip's pictures are at least this large.
  static constexpr Size smallest{288, 144};

  unsigned id = 0;
  std::filesystem::path path;
  FrameNumber resizes_at = 0;  ///< the first frame after a change of size, if any
  bool suits_nvdec = true;
  bool has_sound = false;
  FrameNumber pauses_every = frames;  ///< one frame's time is skipped after each run of this many

  /// The frame that is on screen this many seconds from frame `from`.
  FrameNumber frame_after(FrameNumber from, int seconds) const;
};

/// Generates clips with different codecs, sizes and GOPs. All are twice as wide as they are high.
/// They are alone in their folder, where they sort by their ids.
std::vector<BarcodeClip> barcode_clips();

/// The names of the filters whose effect `check_barcode` can predict.
std::span<const char* const> barcode_filters();

/// Throws unless `view` shows frame `number` of `clip` after `steps`. The view is zoomed to fit the
/// part `shown` of a picture of this size. Bars outside that part, or at a region's edge, are not
/// checked.
void check_barcode(const QImage& view, Size picture, const Rect& shown, const BarcodeClip& clip,
                   FrameNumber number, std::span<const BarcodeStep> steps);

}  // namespace blitlens::test
