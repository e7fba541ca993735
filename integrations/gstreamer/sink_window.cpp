#include "integrations/gstreamer/sink_window.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "blitlens/imshow.hpp"
#include "integrations/gstreamer/mapped_frame.hpp"

namespace blitlens::gstreamer {
namespace {

/// The titles of this process's sinks, whose windows may not be open yet.
struct Titles {
  static Titles& of_this_process() {
    static auto* const titles = new Titles;  // a sink may stop while the process exits
    return *titles;
  }

  std::mutex mutex;
  std::set<std::string> taken;
};

}  // namespace

SinkWindow::SinkWindow(const std::string& title) : title_(title) {
  Titles& titles = Titles::of_this_process();
  const std::scoped_lock lock(titles.mutex);
  for (int number = 2; titles.taken.contains(title_) || is_window_open(title_); ++number) {
    title_ = fmt::format("{} ({})", title, number);
  }
  titles.taken.insert(title_);
}

SinkWindow::~SinkWindow() {
  std::optional<CudaStream::Scope> scope;  // closing frees device memory
  if (!on_cuda_.empty()) {
    scope.emplace(on_cuda_.back().stream());
  }
  close_window(title_);
  Titles& titles = Titles::of_this_process();
  const std::scoped_lock lock(titles.mutex);
  titles.taken.erase(title_);
}

void SinkWindow::show(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& info) {
  if (GstObject* context = cuda_context_of(buffer, format)) {
    const auto known = std::ranges::find(
        on_cuda_, context, [](const OnCuda& some) { return some.stream().context(); });
    show_from_cuda(
        buffer, format, info,
        known != on_cuda_.end() ? *known : on_cuda_.emplace_back(context, CudaConverter()));
  } else {
    show_from_host(buffer, format, info);
  }
  has_opened_ = true;
}

bool SinkWindow::was_closed() const {
  return has_opened_ && wait_until_closed(std::chrono::milliseconds(0));
}

bool SinkWindow::wait_until_closed(std::chrono::milliseconds timeout) const {
  return wait_for_window(title_, timeout);
}

void SinkWindow::show_from_host(GstBuffer* buffer, const VideoFormat& format,
                                const FrameInfo& info) {
  const HostFrame frame(buffer, format, GST_MAP_READ);
  std::vector<cv::Mat> planes = frame.planes();
  if (format.has_unused_byte()) {
    host_result_.create(planes[0].size(), CV_8UC3);
    host_converter_.run({planes[0], format.order()}, {host_result_, format.order()});
    planes = {host_result_};
  }
  imshow(title_, format.surface(planes), {.info = info});
}

void SinkWindow::show_from_cuda(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& info,
                                OnCuda& device) {
  const MappedFrame frame(buffer, format, GST_MAP_READ | map_cuda);
  device.stream().run(frame.first_memory(), [&](cudaStream_t stream) {
    std::vector<cuda::View> planes = cuda_views_of(frame);
    if (format.has_unused_byte()) {
      auto& [converter, result] = device.resources();
      if (!result || result->size() != planes[0].size()) {
        result = cuda::View::allocate(planes[0].size(), CV_8UC3);
      }
      converter.run({planes[0], format.order()}, {*result, format.order()}, stream);
      planes = {*result};
    }
    imshow(title_, format.surface(planes), stream, {.info = info});
  });
}

}  // namespace blitlens::gstreamer
