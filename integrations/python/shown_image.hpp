#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "blitlens/imshow.hpp"
#include "integrations/python/array.hpp"

namespace blitlens::python {

/// An image and its annotations for imshow, as checked by blitlens/_shown.py. A ShownImage keeps
/// their arrays borrowed, so drop it as soon as its copies are queued.
struct ShownImage {
  /// `axes` names the array's axes, as "CHW" does. If it has an N, `frame` selects along that axis.
  ShownImage(const Array& pixels, std::string_view axes, std::int64_t frame, bool is_bgr);

  /// Keeps the array, and describes its rows, columns and channels. Throws if it is on another
  /// CUDA device than an earlier array.
  Tensor add(const Array& array);

  TensorImage image;
  std::vector<Array> arrays;
  /// The CUDA device of those arrays that are on one, and the stream for which they are ready.
  std::optional<int> device;
  cudaStream_t stream = nullptr;
};

}  // namespace blitlens::python
