#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "blitlens/cuda.hpp"
#include "blitlens/opencl.hpp"
#include "blitlens/surface.hpp"
#include "blitlens/video.hpp"

// Shows images in the Blitlens viewer, from a program that has no Qt and no event loop. Each title
// is one window, in a process of its own. The window stays usable while your program is busy or
// stopped in a debugger, and stays open after your program has ended. Any thread may call these
// functions at any time.

namespace blitlens {

// These show an image in the window with this title. They open the window if there is none, or if
// the user has closed it. They accept the formats that Surface describes, and assume BGR or BGRA by
// default. `info` gives the rotation, mirroring and pixel aspect, and its other fields are unused.
//
// A call copies the image and never waits for the viewer. A viewer that is too slow skips images,
// but always ends on the newest. You may modify or free the image as soon as the call returns; for
// CUDA, by work queued on the same stream.
//
// They throw std::runtime_error if there is no display or no viewer program. A viewer that fails as
// it starts is reported once, by the next call that shows in its window or waits for it.
void imshow(std::string_view title, const Surface<cv::Mat>& image, const FrameInfo& info = {});
/// Also takes a GpuMat. Queues a copy within the device, in the current CUDA context, and returns
/// without waiting. Close the window before you destroy that context.
void imshow(std::string_view title, const Surface<cuda::View>& image, cudaStream_t stream = nullptr,
            const FrameInfo& info = {});
/// OpenCL memory cannot cross to another process, so this waits for the queue and downloads.
void imshow(std::string_view title, const Surface<opencl::View>& image, cl_command_queue queue,
            const FrameInfo& info = {});
/// Downloads on OpenCV's queue, if the UMat is on a device.
void imshow(std::string_view title, const cv::UMat& image, std::optional<ChannelOrder> order = {});

/// Whether `imshow` has opened this window, and it has not been closed since. A window whose viewer
/// has crashed is closed. The call is cheap enough to make for every frame.
bool is_window_open(std::string_view title);

// These block until the user has closed the window, or every window, and then return true. They
// return false if the timeout passes first.
bool wait_for_window(std::string_view title, std::optional<std::chrono::milliseconds> timeout = {});
bool wait_for_windows(std::optional<std::chrono::milliseconds> timeout = {});

// These tell the viewer to quit, and free the window's memory. They wait for the CUDA copies that
// are still queued, but not for the viewer. A title that has no window is ignored.
void close_window(std::string_view title);
void close_windows();

}  // namespace blitlens
