#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/image/frame.hpp"

namespace blitlens::test {

/// Seeded noise over the whole range of code values, or floats from -0.5 to 1.5, so that no two
/// frames or pixels are alike. Each plane has its own allocation, and `padding` bytes of other
/// noise after every row but the last.
Frame noise_frame(const PictureFormat& format, unsigned seed, std::size_t padding = 0);

/// A host frame's samples without padding, as in ffmpeg's rawvideo format.
std::vector<std::uint8_t> samples_of(const Frame& frame);
/// The same for any frame. One in CUDA memory is downloaded first.
std::vector<std::uint8_t> samples_on_host(const Frame& frame, Backends& backends);

}  // namespace blitlens::test
