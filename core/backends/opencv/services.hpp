#pragma once

#include <functional>

#include <opencv2/core/ocl.hpp>

#include "core/backends/common/backends.hpp"

// What the code above the backends needs of the OpenCV backend.
namespace blitlens::opencv {

/// See BackendInfo::trim_programs.
void trim_programs(Backends& backends, const std::function<void()>& close_paths);

/// The thread's OpenCV context, or an empty one if that is the backend's own.
cv::ocl::OpenCLExecutionContext callers_context(Backends& backends);

}  // namespace blitlens::opencv
