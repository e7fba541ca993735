#pragma once

#include <chrono>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "blitlens/filters.hpp"
#include "blitlens/video.hpp"
#include "integrations/gstreamer/cuda_context.hpp"

namespace blitlens::gstreamer {

/// The viewer's window for one blitlenssink. It opens with the first frame, and closes with this
/// object.
class SinkWindow {
 public:
  /// A title identifies a window, so one that is in use gets a number added.
  explicit SinkWindow(const std::string& title);
  SinkWindow(const SinkWindow&) = delete;
  SinkWindow& operator=(const SinkWindow&) = delete;
  ~SinkWindow();

  /// Copies the frame for the viewer. CUDA memory stays on its device.
  void show(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& info);
  /// Whether the window has been opened, and closed since. Throws if the viewer failed to start.
  bool was_closed() const;
  /// Returns true as soon as there is no window. Throws if the viewer failed to start.
  bool wait_until_closed(std::chrono::milliseconds timeout) const;

 private:
  /// What it takes to drop the fourth byte of BGRx, which the viewer would take for alpha.
  struct CudaConverter {
    Filters filters{std::vector<std::string>{}};
    std::optional<cuda::View> result;
  };
  using OnCuda = InCudaContext<CudaConverter>;

  void show_from_host(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& info);
  void show_from_cuda(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& info,
                      OnCuda& device);

  std::string title_;
  bool has_opened_ = false;
  Filters host_converter_{std::vector<std::string>{}};
  cv::Mat host_result_;
  std::list<OnCuda> on_cuda_;  // each context that frames came from must outlive the window
};

}  // namespace blitlens::gstreamer
