#pragma once

#include <array>
#include <cstddef>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/device_lut_cache.hpp"
#include "core/backends/common/growing_buffer.hpp"
#include "core/backends/common/padded_layout.hpp"
#include "core/backends/cuda/kernels.hpp"
#include "core/backends/cuda/runtime/device.hpp"
#include "core/backends/cuda/runtime/memory.hpp"
#include "core/backends/cuda/runtime/stream.hpp"
#include "core/filters/operations.hpp"

namespace blitlens::cuda {

/// Runs the filters as CUDA kernels. common/backend.hpp describes the members.
class Backend {
 public:
  static constexpr Memory memory = Memory::cuda;
  using Source = CudaPicture;
  using Pixels = DevicePixels;
  using Target = cuda::Target;
  using Stream = cuda::Stream;
  using Operands = FloatOperands<Pixels, Source>;

  class Reduction {
   public:
    explicit Reduction(Backend& backend) : backend_(&backend) {}

    void begin(std::size_t words, Stream& stream);
    void launch(const FloatCall& call, const Operands& operands, const Target& target,
                Stream& stream);
    void fetch(Stream& stream, Recorder& recorder);
    std::span<const std::uint32_t> fetched() const { return fetched_; }

   private:
    Backend* backend_;
    GrowingBuffer<DeviceMemory> device_memory_;
    GrowingBuffer<PinnedMemory> host_memory_;
    const DeviceMemory* results_ = nullptr;
    std::span<std::uint32_t> fetched_;
  };

  explicit Backend(Backends& backends) : device_(Device::open(backends.devices())) {}

  const Device& device() const { return device_; }
  Stream& stream() { return stream_; }
  // Transfers queued here run on the copy engines, overlapping the kernels and each other.
  Stream& upload_stream() { return upload_stream_; }
  Stream& download_stream() { return download_stream_; }

  void launch(const FloatCall& call, const Operands& operands, const Target& target, Stream& stream,
              unsigned* results = nullptr);

  void convert(const CudaPicture& source, const PointOpArgs<Pixels>& point_args,
               const Target& target, Stream& stream);
  void apply(const PointOpArgs<Pixels>& point_args, const DevicePixels& source,
             const Target& target, Stream& stream);
  static void apply(const ops::Gaussian& gaussian, const DevicePixels& source, const Target& target,
                    Stream& stream);
  static void apply(const ops::Box& box, const DevicePixels& source, const Target& target,
                    Stream& stream);
  static void apply(const ops::Sharpen& sharpen, const DevicePixels& source, const Target& target,
                    Stream& stream);
  static void apply(const ops::Sobel& sobel, const DevicePixels& source, const Target& target,
                    Stream& stream);
  static void apply(const ops::Median& median, const DevicePixels& source, const Target& target,
                    Stream& stream);
  static void apply(const ops::Bilateral& bilateral, const DevicePixels& source,
                    const Target& target, Stream& stream);
  static void apply(const ops::Morphology& morphology, const DevicePixels& source,
                    const Target& target, Stream& stream);
  static void apply(const ops::StencilKernel& stencil, const DevicePixels& source,
                    const Target& target, Stream& stream);

  static void to_packed(const DevicePixels& source, const CudaPicture& target, Stream& stream);

  std::unique_ptr<KernelRun> run(const ops::UserKernel& kernel, FrameNumber number,
                                 const KernelImages& images, Stream& stream);

  DevicePixels scratch(std::size_t index, const PictureFormat& format);
  CudaPicture scratch_picture(const PictureFormat& format);
  DevicePixels padded_scratch(std::size_t index, const PictureFormat& format);

  void drain() const;

 private:
  /// The start of a padded scratch image's allocation, which is the start of its first margin.
  CudaAddress padded_memory(std::size_t index, const PaddedLayout& layout);
  DeviceSteps on_device(const PointOpArgs<Pixels>& point_args, Stream& stream);
  /// Returns the device copy of constant tables, uploading them on first use. Null if `owner` is.
  template <class Table>
  const Table* on_device(const std::shared_ptr<const void>& owner, std::span<const Table> tables,
                         Stream& stream);

  Device device_;
  Stream stream_;
  Stream upload_stream_;
  Stream download_stream_;
  std::array<GrowingBuffer<DeviceMemory>, scratch_images> scratch_;
  GrowingBuffer<DeviceMemory> scratch_picture_;
  std::array<GrowingBuffer<DeviceMemory>, padded_images> padded_;
  DeviceLutCache<DeviceMemory> tables_;
};

}  // namespace blitlens::cuda
