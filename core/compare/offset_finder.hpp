#pragma once

#include <functional>
#include <vector>

#include "core/compare/comparison.hpp"
#include "core/image/metrics.hpp"

namespace blitlens {

/// The thumbnails of consecutive frames of one video.
struct ThumbnailRun {
  FrameNumber first = 0;
  std::vector<LumaThumbnail> thumbnails;

  FrameNumber end() const { return first + std::ssize(thumbnails); }
};

/// Appends thumbnails to the runs of A and B, until each ends before the given frame. It may throw.
using ThumbnailReader =
    std::function<void(ThumbnailRun& a, FrameNumber end_a, ThumbnailRun& b, FrameNumber end_b)>;

/// Finds the offset from the pictures. `pairing` must have both indexes, and an offset of 0.
///
/// The search begins with a short run at the start of both videos, shorter for a large
/// `frame_size`, and lengthens it. If that settles nothing, it tries the middles and the ends. The
/// result depends only on the pictures.
OffsetEstimate find_offset(const Pairing& pairing, Size frame_size, const ThumbnailReader& read);

}  // namespace blitlens
