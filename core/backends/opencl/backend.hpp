#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/device_lut_cache.hpp"
#include "core/backends/common/growing_buffer.hpp"
#include "core/backends/opencl/runtime/program.hpp"
#include "core/backends/opencl/user_kernels/padded_image.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens::opencl {

using Target = std::variant<DevicePixels, ImagePixels>;

/// The device that all OpenCL strategies use, in a context that shares with GL if possible.
const Device& chosen_device(Backends& backends);

/// The chosen device in a context without GL sharing, which any thread may therefore use. A library
/// caller's device stays in the caller's context, because that context owns the images.
Device device_without_gl(Backends& backends);

/// Runs the filters as OpenCL kernels. common/backend.hpp describes the members.
class Backend {
 public:
  static constexpr Memory memory = Memory::opencl;
  using Source = DevicePicture;
  using Pixels = DevicePixels;
  using Target = opencl::Target;
  using Stream = Queue;
  using Operands = FloatOperands<Pixels, Source>;

  class Reduction {
   public:
    explicit Reduction(Backend& backend) : backend_(&backend) {}

    void begin(std::size_t words, Queue& queue);
    void launch(const FloatCall& call, const Operands& operands, const Target& target,
                Queue& queue);
    void fetch(Queue& queue, Recorder& recorder);
    std::span<const std::uint32_t> fetched() const { return fetched_; }

   private:
    Backend* backend_;
    GrowingBuffer<DeviceMemory> device_memory_;
    GrowingBuffer<PinnedMemory> host_memory_;
    const DeviceMemory* results_ = nullptr;
    std::span<std::uint32_t> fetched_;
  };

  explicit Backend(Backends& backends);
  explicit Backend(Device device) : device_(std::move(device)) {}

  const Device& device() const { return device_; }
  Queue& stream() { return kernel_queue_; }
  // Transfers queued here run on the copy engines, overlapping the kernels and each other.
  Queue& upload_queue() { return upload_queue_; }
  Queue& download_queue() { return download_queue_; }

  void launch(const FloatCall& call, const Operands& operands, const Target& target, Queue& queue,
              cl_mem results = nullptr);

  void convert(const DevicePicture& source, const PointOpArgs<Pixels>& point_args,
               const Target& target, Queue& queue);
  void apply(const PointOpArgs<Pixels>& point_args, const DevicePixels& source,
             const Target& target, Queue& queue);
  void apply(const ops::Gaussian& gaussian, const DevicePixels& source, const Target& target,
             Queue& queue);
  void apply(const ops::Box& box, const DevicePixels& source, const Target& target, Queue& queue);
  void apply(const ops::Sharpen& sharpen, const DevicePixels& source, const Target& target,
             Queue& queue);
  void apply(const ops::Sobel& sobel, const DevicePixels& source, const Target& target,
             Queue& queue);
  void apply(const ops::Median& median, const DevicePixels& source, const Target& target,
             Queue& queue);
  void apply(const ops::Bilateral& bilateral, const DevicePixels& source, const Target& target,
             Queue& queue);
  void apply(const ops::Morphology& morphology, const DevicePixels& source, const Target& target,
             Queue& queue);
  void apply(const ops::StencilKernel& stencil, const DevicePixels& source, const Target& target,
             Queue& queue);

  void to_packed(const DevicePixels& source, const DevicePicture& target, Queue& queue);

  std::unique_ptr<KernelRun> run(const ops::UserKernel& kernel, FrameNumber number,
                                 const KernelImages& images, Queue& queue);

  DevicePixels scratch(std::size_t index, const PictureFormat& format);
  DevicePicture scratch_picture(const PictureFormat& format);
  DevicePixels padded_scratch(std::size_t index, const PictureFormat& format);

  void drain() const;
  /// Call this before freeing SVM, because a kernel object keeps its last pointer arguments.
  void release_svm_kernels();

 private:
  Program& program(const char* kernel, int variant, kernels::Shape shape, bool writes_image);
  /// Queues a kernel from kernels.cl, with one work-group for each tile of the target.
  void launch_rgba8(Queue& queue, const char* kernel, int variant, kernels::Shape shape,
                    const Target& target, const auto&... arguments);
  void launch_with_point_op(Queue& queue, const char* kernel, int variant, kernels::Shape shape,
                            const PointOpArgs<Pixels>& point_args, const Target& target,
                            const auto&... arguments);
  Program& margins_program();
  /// Returns the device copy of a constant table, uploading it on first use. Null if `owner` is.
  cl_mem on_device(const std::shared_ptr<const void>& owner, std::span<const std::byte> table);

  Device device_;
  Queue kernel_queue_{device_};
  Queue upload_queue_{device_};
  Queue download_queue_{device_};
  // Keyed by kernel name, variant and whether the target is an image. Built on first use.
  std::map<std::tuple<std::string_view, int, bool>, Program> programs_;
  std::array<GrowingBuffer<DeviceMemory>, scratch_images> scratch_;
  GrowingBuffer<DeviceMemory> scratch_picture_;
  std::array<PaddedImage, padded_images> padded_;
  std::optional<Program> margins_program_;
  DeviceLutCache<cl::Buffer> tables_;
};

}  // namespace blitlens::opencl
