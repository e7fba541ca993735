#pragma once

#include <span>

#include "core/filters/kernels/float/parameters.h"
#include "core/image/view.hpp"

// The separable filters, on all cores, for any channels of 8-bit, 16-bit or float samples. Source
// and target have the same size and storage, and do not overlap. The target is never read.
namespace blitlens::cpu {

/// Applies the same weights along both axes, with mirrored borders. They are symmetric, odd in
/// number and not negative, and add up to 1.
void blur(std::span<const float> weights, const kernels::Storage& storage, const HostPixels& source,
          const HostPixels& target);

/// Takes the maximum of each square window, or its minimum if `erodes`. NaN wins over any number.
void dilate_or_erode(int radius, bool erodes, const kernels::Storage& storage,
                     const HostPixels& source, const HostPixels& target);

}  // namespace blitlens::cpu
