#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "blitlens/annotations.hpp"
#include "blitlens/cuda.hpp"
#include "blitlens/display_hints.hpp"
#include "blitlens/opencl.hpp"
#include "blitlens/surface.hpp"
#include "blitlens/tensor.hpp"
#include "blitlens/video.hpp"
#include "blitlens/window_events.hpp"

// Shows images in the Blitlens viewer, from a program that has no Qt and no event loop. Each title
// is one window, in a process of its own. The window stays usable while your program is busy or
// stopped in a debugger, and stays open after your program has ended. Any thread may call these
// functions at any time.

namespace blitlens {

/// What is shown with an image. It reaches the screen together with that image, and with no other.
struct ShowOptions {  // NOLINT(bugprone-exception-escape): as for Annotations
  Annotations annotations = {};
  DisplayHints display = {};
  FrameInfo info = {};  ///< the rotation, mirroring and pixel aspect; its other fields are unused
};

// These show an image in the window with this title. They open the window if there is none, or if
// the user has closed it. They accept the formats that Surface describes, and assume BGR or BGRA by
// default.
//
// A call copies the image and never waits for the viewer. A viewer that is too slow skips images,
// but always ends on the newest. You may modify or free the image as soon as the call returns; for
// CUDA and OpenCL, by work queued on the same stream or queue. A program that exits first waits for
// the copies that are still queued.
//
// They throw std::runtime_error if there is no display or no viewer program. A viewer that fails as
// it starts is reported once, by the next call that shows in its window or waits for it.
void imshow(std::string_view title, const Surface<cv::Mat>& image, const ShowOptions& options = {});
/// Also takes a GpuMat. Queues a copy within the device, in the current CUDA context, and returns
/// without waiting. Close the window before you destroy that context.
void imshow(std::string_view title, const Surface<cuda::View>& image, cudaStream_t stream = nullptr,
            const ShowOptions& options = {});
/// OpenCL memory cannot cross to another process, so this queues a download, and returns without
/// waiting.
void imshow(std::string_view title, const Surface<opencl::View>& image, cl_command_queue queue,
            const ShowOptions& options = {});
/// Uses OpenCV's queue, if the UMat is on a device.
void imshow(std::string_view title, const cv::UMat& image, std::optional<ChannelOrder> order = {},
            const ShowOptions& options = {});

/// An image and its annotations as tensors, with any strides and element types. Each may be on the
/// host or on the current CUDA device, and none is downloaded or waited for.
struct TensorImage {  // NOLINT(bugprone-exception-escape): as for Annotations
  /// Height x width, or height x width x 1, 3 or 4 channels. Bool is shown as black and white,
  /// bfloat16 and float64 as float32, and other integers than uint8 and uint16 as float32 too.
  /// Unless `options` has a display hint, those integers get the `labels` colour map if there is
  /// one channel, and otherwise a range from 0 to 255.
  Tensor pixels;
  ChannelOrder order = ChannelOrder::rgb;
  ShowOptions options = {};

  /// Height x width, in place of `options.annotations.mask`.
  std::optional<Tensor> mask = {};
  /// N x 4: left, top, right and bottom. `options.annotations.boxes` is then empty, or has N boxes
  /// of which only the labels count.
  std::optional<Tensor> boxes = {};
  /// N x 2: x and y. `options.annotations.points` is then treated in the same way.
  std::optional<Tensor> points = {};
  /// A class id for each box or point. It is also the text of a label that has none.
  std::optional<Tensor> box_classes = {};
  std::optional<Tensor> point_classes = {};
  /// Height x width x N, in place of a mask. Channel n is the mask of the object in box n.
  std::optional<Tensor> instance_masks = {};
};

void imshow(std::string_view title, const TensorImage& image, cudaStream_t stream = nullptr);
/// Shows a batch as frames to step through. They may differ in size and type. The next call
/// replaces them all, and a new batch stays at the same frame.
void imshow(std::string_view title, std::span<const TensorImage> batch,
            cudaStream_t stream = nullptr);

/// Whether `imshow` has opened this window, and it has not been closed since. A window whose viewer
/// has crashed is closed. The call is cheap enough to make for every frame.
bool is_window_open(std::string_view title);

// These block until the user has closed the window, or every window, and then return true. They
// return false if the timeout passes first.
bool wait_for_window(std::string_view title, std::optional<std::chrono::milliseconds> timeout = {});
bool wait_for_windows(std::optional<std::chrono::milliseconds> timeout = {});

// These return the oldest key or click that has not been returned yet, and wait for one if there is
// none. They return empty once the timeout has passed, or if the window is closed. A timeout of 0
// polls. A window keeps its latest 256 keys and 256 clicks, and they can still be read after the
// user has closed it.
std::optional<KeyPress> wait_for_key(std::string_view title,
                                     std::optional<std::chrono::milliseconds> timeout = {});
std::optional<Click> wait_for_click(std::string_view title,
                                    std::optional<std::chrono::milliseconds> timeout = {});

// These tell the viewer to quit, and free the window's memory. They wait for the copies that
// are still queued, but not for the viewer. A title that has no window is ignored.
void close_window(std::string_view title);
void close_windows();

/// Waits until the copies that `imshow` has queued on CUDA streams and OpenCL queues have run, for
/// at most 30 seconds. `exit` does this by itself. Call it before `_exit`, or before you reset a
/// device.
void flush_windows();

/// Names the viewer's program for the windows that open from now on. $BLITLENS_VIEWER overrides it.
/// By default it is the one that was installed with this library, or else `blitlens` on the PATH.
void set_viewer_program(const std::filesystem::path& program);

}  // namespace blitlens
