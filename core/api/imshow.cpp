#include "blitlens/imshow.hpp"

#include <algorithm>

#include "core/api/caller_image.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/api/pictures.hpp"
#include "core/backends/opencl/runtime/plane_copy.hpp"
#include "core/source/remote/windows.hpp"

namespace blitlens {
namespace {

/// Rejects what the viewer would refuse, and only then opens the window.
std::shared_ptr<remote::Sender> sender_for(std::string_view title, const PictureFormat& format) {
  if (title.size() > remote::longest_text) {
    api::reject("a window's title has at most {} bytes, not {}", remote::longest_text,
                title.size());
  }
  api::errors_as_invalid_argument(
      [&] { return remote::checked_format(remote::header_of(format, {})); });
  return remote::Windows::of_this_process().open(title);
}

Clock::time_point deadline_after(std::optional<std::chrono::milliseconds> timeout) {
  // A longer timeout could overflow the clock.
  constexpr std::chrono::milliseconds longest = std::chrono::years(100);
  return timeout ? Clock::now() + std::clamp(*timeout, {}, longest) : never;
}

}  // namespace

void imshow(std::string_view title, const Surface<cv::Mat>& image, const ShowOptions& options) {
  const HostPicture picture = api::picture_of(image, ChannelOrder::bgr);
  const Presentation presentation = api::presentation_of(options.info);
  // One core, because OpenCV's thread pool may be busy with the caller's work, and does not exist
  // in a forked child.
  const auto copy = [&](const HostPicture& target) { copy_planes(picture, target, Cores::one); };
  sender_for(title, picture.format)->send(picture.format, presentation, copy);
}

void imshow(std::string_view title, const Surface<cuda::View>& image, cudaStream_t stream,
            const ShowOptions& options) {
  const CudaPicture picture = api::picture_of(image, ChannelOrder::bgr);
  const Presentation presentation = api::presentation_of(options.info);
  api::current_cuda_context();  // gives the thread a context, if it has none
  sender_for(title, picture.format)
      ->send(picture, presentation, api::current_cuda_device(), stream);
}

void imshow(std::string_view title, const Surface<opencl::View>& image, cl_command_queue queue,
            const ShowOptions& options) {
  const OpenClPicture picture = api::picture_of(image, ChannelOrder::bgr, queue);
  const Presentation presentation = api::presentation_of(options.info);
  opencl::Queue commands(api::checked_queue(queue));
  const auto download = [&](const HostPicture& target) {
    try {
      opencl::copy_picture(picture, target, commands);
    } catch (const Error&) {
      clFinish(queue);  // an earlier plane's copy must not outlive the target
      throw;
    }
    commands.synchronize();
  };
  sender_for(title, picture.format)->send(picture.format, presentation, download);
}

void imshow(std::string_view title, const cv::UMat& image, std::optional<ChannelOrder> order,
            const ShowOptions& options) {
  if (api::lacks_device_buffer(image)) {
    imshow(title, Surface<cv::Mat>(image.getMat(cv::ACCESS_READ), order), options);
  } else {
    imshow(title, Surface<opencl::View>(image, order), opencl::opencv_queue(), options);
  }
}

bool is_window_open(std::string_view title) {
  return remote::Windows::of_this_process().is_open(title);
}

bool wait_for_window(std::string_view title, std::optional<std::chrono::milliseconds> timeout) {
  return remote::Windows::of_this_process().wait(title, deadline_after(timeout));
}

bool wait_for_windows(std::optional<std::chrono::milliseconds> timeout) {
  return remote::Windows::of_this_process().wait(std::nullopt, deadline_after(timeout));
}

void close_window(std::string_view title) {
  remote::Windows::of_this_process().close(title);
}

void close_windows() {
  remote::Windows::of_this_process().close(std::nullopt);
}

}  // namespace blitlens
