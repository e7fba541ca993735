#pragma once

#include <cstddef>

#include <opencv2/core.hpp>

#include "blitlens/handles.hpp"

// UMats over existing OpenCL buffers, with no copy.
namespace blitlens::opencv {

/// Returns a UMat that retains the buffer and covers its first `bytes`. Use `region_of` to give it
/// a shape. The buffer must belong to the OpenCL context that OpenCV uses on this thread.
cv::UMat adopt_buffer(cl_mem buffer, std::size_t bytes);

/// Returns a view of pitched rows in the same buffer as `mat`. `offset` is in bytes from the start
/// of the buffer.
cv::UMat region_of(cv::UMat mat, std::size_t offset, std::size_t pitch, cv::Size size, int type);

}  // namespace blitlens::opencv
