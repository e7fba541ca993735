#pragma once

#include <cstddef>

#include <opencv2/core.hpp>

#include "blitlens/handles.hpp"

// UMats over existing OpenCL buffers, with no copy.
namespace blitlens::opencv {

/// A UMat that retains the buffer's first `bytes`, for `region_of` to give a shape. The buffer must
/// belong to the OpenCL context that OpenCV uses on this thread.
cv::UMat adopt_buffer(cl_mem buffer, std::size_t bytes);

/// A UMat of any pitched rows in the same buffer as `mat`. `offset` is from the buffer's start.
cv::UMat region_of(cv::UMat mat, std::size_t offset, std::size_t pitch, cv::Size size, int type);

}  // namespace blitlens::opencv
