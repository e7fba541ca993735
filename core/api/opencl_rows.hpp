#pragma once

#include <array>
#include <initializer_list>
#include <vector>

#include "blitlens/opencl.hpp"
#include "core/opencl/api.hpp"

namespace blitlens::api {

/// Some of a view's rows, as the clEnqueue*Rect calls take them.
struct BufferRows {
  BufferRows(const opencl::View& view, cv::Range rows) : buffer(view.buffer(), true) {
    const std::size_t start = view.offset() + (rows.start * view.pitch());
    extent = {view.row_bytes(), static_cast<std::size_t>(rows.size()), 1};
    pitch = rows.size() > 1 ? view.pitch() : view.row_bytes();
    origin = {start % pitch, start / pitch, 0};
  }

  /// Returns its status.
  cl_int copy_to(const BufferRows& target, const cl::CommandQueue& queue, cl::Event* event) const {
    return queue.enqueueCopyBufferRect(buffer, target.buffer, origin, target.origin, extent, pitch,
                                       0, target.pitch, 0, nullptr, event);
  }

  cl::Buffer buffer;
  std::array<std::size_t, 3> origin{};
  std::array<std::size_t, 3> extent{};
  std::size_t pitch = 0;
};

/// The rows for each command of a copy between views of one size. NVIDIA's driver wants room in the
/// buffer for the last row's padding, so where there is none, that row goes alone.
inline std::vector<cv::Range> bands_of(std::initializer_list<opencl::View> views) {
  const int rows = views.begin()->size().height;
  for (const opencl::View& view : views) {
    const std::size_t padded_end = ((view.offset() / view.pitch()) + rows) * view.pitch();
    if (rows > 1 && padded_end > cl::Buffer(view.buffer(), true).getInfo<CL_MEM_SIZE>()) {
      return {{0, rows - 1}, {rows - 1, rows}};
    }
  }
  return {{0, rows}};
}

}  // namespace blitlens::api
