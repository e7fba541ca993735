#pragma once

#include <cstdint>
#include <vector>

#include "core/image/view.hpp"

namespace blitlens {

/// Throws an Error unless the whole crop lies inside an upright picture of this size.
void check_crop(const Rect& crop, Size picture);

/// Whether an area of a stored picture has no chroma samples of its own once it is turned, because
/// an edge that becomes its top or left cuts through them. `Picture::region` cannot show such an
/// area without shifting its chroma.
bool splits_chroma(const PictureFormat& format, const Rect& area, Orientation turn);

/// Copies an area of a YUV picture as 4:4:4, in which each pixel keeps the chroma sample that
/// covered it. The result is a view of `storage`.
HostPicture crop_to_444(const HostPicture& picture, const Rect& area,
                        std::vector<std::uint8_t>& storage);

}  // namespace blitlens
