#pragma once

#include <cstddef>

#include "core/backends/common/backend.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// Queues the pixelate filter. `block` is any one block of the grid, in the source's coordinates.
///
/// The blocks' columns are averaged first, and then those means. So each pixel is read once, and a
/// GPU has a work-item for each column even if there are few blocks. The means go to the scratch
/// images `first_scratch` and the next.
template <Backend B>
void pixelate(B& backend, const typename B::Pixels& source, const FloatImage& image,
              const Rect& block, std::size_t first_scratch, const typename B::Target& target,
              typename B::Stream& stream) {
  const int size = block.size.width;
  const auto overhang = [size](int edge) { return (size - (edge % size)) % size; };
  const kernels::Blocks grid{size, size, overhang(block.x), overhang(block.y)};
  const PixelFormat& floats = image.storage.channels == 1 ? grey32f : rgba32f;

  const FloatCall down = float_call::average(image, {1, size, 0, grid.top});
  const typename B::Pixels columns = backend.scratch(first_scratch, {floats, down.items});
  backend.launch(down, {.source = source}, typename B::Target(columns), stream);

  const FloatCall across =
      float_call::average(FloatImage::of(floats, down.items), {size, 1, grid.left, 0});
  const typename B::Pixels means = backend.scratch(first_scratch + 1, {floats, across.items});
  backend.launch(across, {.source = columns}, typename B::Target(means), stream);

  backend.launch(float_call::enlarge(FloatImage::of(floats, across.items), grid, image),
                 {.source = means}, target, stream);
}

}  // namespace blitlens
