#pragma once

#include "core/media/stills/still.hpp"
#include "core/media/stills/tiff_handle.hpp"

namespace blitlens {

/// How a TIFF page stores its samples, whatever they mean.
struct TiffLayout {
  Size size;
  int channels = 1;
  int bits = 1;
  SampleType type;  ///< after samples that do not fill whole bytes have been unpacked
  bool has_separate_planes = false;

  /// The current page's layout. Throws if it is not supported, or exceeds the size limits.
  static TiffLayout of(const TiffHandle& tiff);
};

/// Decodes the current page's strips or tiles into the picture's planes. Of separate planes, it
/// reads only the first five.
void read_tiff_samples(const TiffHandle& tiff, const TiffLayout& layout, Still& still);

}  // namespace blitlens
