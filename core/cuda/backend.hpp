#pragma once

#include <array>
#include <cstddef>

#include "core/backend/backends.hpp"
#include "core/backend/growing_buffer.hpp"
#include "core/backend/passes.hpp"
#include "core/cuda/device.hpp"
#include "core/cuda/kernels.hpp"
#include "core/cuda/memory.hpp"
#include "core/cuda/stream.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/tone_map.hpp"

namespace blitlens::cuda {

/// Filters as CUDA kernels. Every call queues on `stream()` and returns at once. For the thread
/// that made it.
class Backend {
 public:
  static constexpr Memory memory = Memory::cuda;

  class Counter {
   public:
    explicit Counter(Backend& backend) : stream_(&backend.stream()) {}

    void count(const DeviceRgba& before, const DeviceRgba& after, const Target& target);
    void fetch(Recorder& recorder);
    Histogram histogram() const;

   private:
    Stream* stream_;
    DeviceMemory bins_{sizeof(Histogram)};
    PinnedMemory fetched_{sizeof(Histogram)};
  };

  explicit Backend(Backends& backends) : device_(backends.devices().cuda) {}

  const Device& device() const { return device_; }
  Stream& stream() { return stream_; }
  // The copy engines run these beside the kernels, and beside each other.
  Stream& upload_stream() { return upload_stream_; }
  Stream& download_stream() { return download_stream_; }

  void convert(const CudaPicture& source, const Target& target);
  void apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target);
  void apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target);
  void apply(const ops::Grayscale& grayscale, const DeviceRgba& source, const Target& target);
  void apply(const ops::Invert& invert, const DeviceRgba& source, const Target& target);

  DeviceRgba scratch(std::size_t index, Size size);

  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    stream_.time(stage, recorder, work);
  }
  void drain() const;

 private:
  const kernels::ToneMap* resident(const SharedToneMap& map);

  Device device_;
  Stream stream_;
  Stream upload_stream_;
  Stream download_stream_;
  std::array<Growing<DeviceMemory>, scratch_images> scratch_;
  Growing<DeviceMemory> half_blurred_;
  SharedToneMap tone_map_;  // the one on the device
  Growing<DeviceMemory> resident_tone_map_;
};

}  // namespace blitlens::cuda
