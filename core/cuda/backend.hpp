#pragma once

#include <array>
#include <cstddef>

#include "core/backend/backends.hpp"
#include "core/backend/growing_buffer.hpp"
#include "core/backend/passes.hpp"
#include "core/backend/residents.hpp"
#include "core/cuda/device.hpp"
#include "core/cuda/kernels.hpp"
#include "core/cuda/memory.hpp"
#include "core/cuda/stream.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/resampling.hpp"
#include "core/filters/tone_map.hpp"

namespace blitlens::cuda {

/// Filters as CUDA kernels. Every call queues on `stream()` and returns at once. For the thread
/// that made it.
class Backend {
 public:
  static constexpr Memory memory = Memory::cuda;
  static constexpr bool runs_user_kernels = true;
  using Rgba = DeviceRgba;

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
  explicit Backend(Device device) : device_(std::move(device)) {}

  const Device& device() const { return device_; }
  Stream& stream() { return stream_; }
  // The copy engines run these beside the kernels, and beside each other.
  Stream& upload_stream() { return upload_stream_; }
  Stream& download_stream() { return download_stream_; }

  void convert(const CudaPicture& source, const Recolouring<Rgba>& recolouring,
               const Target& target);
  void apply(const Recolouring<Rgba>& recolouring, const DeviceRgba& source, const Target& target);
  void apply(const ops::Gaussian& gaussian, const DeviceRgba& source, const Target& target);
  void apply(const ops::Box& box, const DeviceRgba& source, const Target& target);
  void apply(const ops::Sharpen& sharpen, const DeviceRgba& source, const Target& target);
  void apply(const ops::Sobel& sobel, const DeviceRgba& source, const Target& target);
  void apply(const ops::Median& median, const DeviceRgba& source, const Target& target);
  void apply(const ops::Bilateral& bilateral, const DeviceRgba& source, const Target& target);
  void apply(const ops::Morphology& morphology, const DeviceRgba& source, const Target& target);
  void apply(const ops::Formula& formula, const DeviceRgba& source, const Target& target);

  void resample(const Resampling& resampling, const DeviceRgba& source, const DeviceRgba& target);
  /// As `yuv_conversion_for` has it. Writes nothing but the target's samples.
  void to_yuv(const DeviceRgba& source, const CudaPicture& target);

  static bool is_linear(const Target& target) { return std::holds_alternative<DeviceRgba>(target); }
  /// With the filling of the margins before it, and their check after it.
  std::unique_ptr<KernelRun> run(const ops::UserKernel& kernel, FrameNumber number,
                                 const KernelImages& images);

  DeviceRgba scratch(std::size_t index, Size size);
  DeviceRgba padded_scratch(std::size_t index, Size size);

  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    stream_.time(stage, recorder, work);
  }
  void drain() const;

 private:
  /// Where the first margin of a padded scratch image begins.
  CudaAddress padded_memory(std::size_t index, const PaddedLayout& layout);
  DeviceSteps resident(const Recolouring<Rgba>& recolouring);
  template <class Table>
  const Table* resident(const std::shared_ptr<const void>& owner, std::span<const Table> tables);

  Device device_;
  Stream stream_;
  Stream upload_stream_;
  Stream download_stream_;
  std::array<Growing<DeviceMemory>, scratch_images> scratch_;
  std::array<Growing<DeviceMemory>, padded_images> padded_;
  Residents<DeviceMemory> tables_;
};

}  // namespace blitlens::cuda
