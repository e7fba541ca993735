#include "integrations/gstreamer/filter_runner.hpp"

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "integrations/gstreamer/cuda_context.hpp"
#include "integrations/gstreamer/mapped_frame.hpp"

namespace blitlens::gstreamer {
namespace {

Filters no_filters() {
  return Filters(std::vector<std::string>{});
}

class CpuRunner final : public FilterRunner {
 public:
  void run(GstBuffer* buffer, const VideoFormat& format) override {
    const HostFrame frame(buffer, format, GST_MAP_READWRITE);
    const Surface surface = format.surface(frame.planes());
    filters_.run(surface, surface);
    frame.write_back();
  }

  void with_filters(const std::function<void(Filters&)>& action) override { action(filters_); }

 private:
  Filters filters_ = no_filters();
};

/// Uploads a frame, filters it, and downloads it into the same buffer.
class OpenClRunner final : public FilterRunner {
 public:
  explicit OpenClRunner(int device) : queue_(opencl::create_queue(device)) {}

  void run(GstBuffer* buffer, const VideoFormat& format) override {
    const HostFrame frame(buffer, format, GST_MAP_READWRITE);
    std::vector<cv::Mat> planes = frame.planes();
    allocate_like(planes);
    std::vector<PendingCopy> copies;
    copies.reserve(2 * planes.size());
    for (std::size_t index = 0; index < planes.size(); ++index) {
      copies.push_back(opencl::copy(planes[index], on_device_[index], queue_.get()));
    }
    const Surface surface = format.surface(on_device_);
    filters_.run(surface, surface, queue_.get());
    for (std::size_t index = 0; index < planes.size(); ++index) {
      copies.push_back(opencl::copy(on_device_[index], planes[index], queue_.get()));
    }
    std::ranges::for_each(copies, &PendingCopy::wait);
    frame.write_back();
  }

  void with_filters(const std::function<void(Filters&)>& action) override { action(filters_); }

 private:
  void allocate_like(const std::vector<cv::Mat>& planes) {
    const auto is_alike = [](const cv::Mat& mat, const opencl::View& view) {
      return mat.size() == view.size() && mat.type() == view.type();
    };
    if (!std::ranges::equal(planes, on_device_, is_alike)) {
      on_device_.clear();
      for (const cv::Mat& plane : planes) {
        on_device_.push_back(opencl::View::allocate(plane.size(), plane.type(), queue_.get()));
      }
    }
  }

  std::shared_ptr<_cl_command_queue> queue_;
  Filters filters_ = no_filters();
  std::vector<opencl::View> on_device_;
};

class CudaRunner final : public FilterRunner {
 public:
  explicit CudaRunner(GstObject* context) : filters_(context, no_filters()) {}

  void run(GstBuffer* buffer, const VideoFormat& format) override {
    const MappedFrame frame(buffer, format, GST_MAP_READWRITE | map_cuda);
    filters_.stream().run(frame.first_memory(), [&](cudaStream_t stream) {
      const Surface surface = format.surface(cuda_views_of(frame));
      filters_.resources().run(surface, surface, stream);
    });
  }

  void with_filters(const std::function<void(Filters&)>& action) override {
    const CudaStream::Scope scope(filters_.stream());
    action(filters_.resources());
  }

 private:
  InCudaContext<Filters> filters_;
};

}  // namespace

const char* FilterDevice::backend_name() const {
  if (cuda_context != nullptr) {
    return "cuda";
  }
  return opencl_device ? "opencl" : "cpu";
}

bool has_opencl_kernel(const Filters& chain) {
  return std::ranges::any_of(chain.steps(), [](const FilterInfo& step) {
    return step.name == "kernel" &&
           g_ascii_strcasecmp(std::filesystem::path(step.summary).extension().c_str(), ".cl") == 0;
  });
}

std::unique_ptr<FilterRunner> FilterRunner::open(const FilterDevice& device) {
  if (device.cuda_context != nullptr) {
    return std::make_unique<CudaRunner>(device.cuda_context);
  }
  if (device.opencl_device) {
    return std::make_unique<OpenClRunner>(*device.opencl_device);
  }
  return std::make_unique<CpuRunner>();
}

}  // namespace blitlens::gstreamer
