#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <variant>

#include "core/backend/backends.hpp"
#include "core/backend/growing_buffer.hpp"
#include "core/backend/passes.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/tone_map.hpp"
#include "core/opencl/program.hpp"

namespace blitlens::opencl {

using Target = std::variant<DeviceRgba, ImageRgba>;

/// Filters as OpenCL kernels. Every call queues on `kernel_queue()` and returns at once. For the
/// thread that made it.
class Backend {
 public:
  static constexpr Memory memory = Memory::opencl;

  class Counter {
   public:
    explicit Counter(Backend& backend);

    void count(const DeviceRgba& before, const DeviceRgba& after, const Target& target);
    void fetch(Recorder& recorder);
    Histogram histogram() const;

   private:
    Backend* backend_;
    DeviceMemory bins_;
    PinnedMemory fetched_;
  };

  explicit Backend(Backends& backends) : device_(backends.devices().opencl) {}

  const Device& device() const { return device_; }
  Queue& kernel_queue() { return kernel_queue_; }
  // The copy engines run these beside the kernels, and beside each other.
  Queue& upload_queue() { return upload_queue_; }
  Queue& download_queue() { return download_queue_; }

  void convert(const DevicePicture& source, const Target& target);
  void apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target);
  void apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target);
  void apply(const ops::Grayscale& grayscale, const DeviceRgba& source, const Target& target);
  void apply(const ops::Invert& invert, const DeviceRgba& source, const Target& target);

  DeviceRgba scratch(std::size_t index, Size size);

  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    kernel_queue_.time(stage, recorder, work);
  }
  void drain() const;

 private:
  void launch(std::string_view kernel, Size items, const Target& target, const auto&... arguments);
  cl_mem weights_of(const ops::Gaussian& gaussian);
  cl_mem resident(const SharedToneMap& map);

  Device device_;
  Queue kernel_queue_{device_};
  Queue upload_queue_{device_};
  Queue download_queue_{device_};
  std::map<Program::Writes, Program> programs_;           // built on first use
  std::map<std::pair<int, double>, cl::Buffer> weights_;  // by size and sigma
  std::array<Growing<DeviceMemory>, scratch_images> scratch_;
  Growing<DeviceMemory> half_blurred_;
  SharedToneMap tone_map_;  // the one on the device
  cl::Buffer resident_tone_map_;
};

}  // namespace blitlens::opencl
