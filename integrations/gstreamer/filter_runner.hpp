#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "blitlens/filters.hpp"
#include "integrations/gstreamer/video_format.hpp"

namespace blitlens::gstreamer {

/// The values of blitlensfilter's `backend` property.
enum class BackendChoice : std::uint8_t { automatic, cpu, opencl };

/// Where filters run. With neither field set, that is the CPU.
struct FilterDevice {
  GstObject* cuda_context = nullptr;
  std::optional<int> opencl_device;

  bool operator==(const FilterDevice&) const = default;

  const char* backend_name() const;
};

/// Whether a chain has a kernel that only OpenCL can run.
bool has_opencl_kernel(const Filters& chain);

/// Filters buffers in place on one device, and holds that device's resources and history.
class FilterRunner {
 public:
  /// The runner starts with no filter. Throws if the device is not available.
  static std::unique_ptr<FilterRunner> open(const FilterDevice& device);

  virtual ~FilterRunner() = default;

  /// The buffer must be writable. The result is complete when this returns.
  virtual void run(GstBuffer* buffer, const VideoFormat& format) = 0;
  /// Calls `action` with the runner's filters, in the device's context.
  virtual void with_filters(const std::function<void(Filters&)>& action) = 0;
};

}  // namespace blitlens::gstreamer
