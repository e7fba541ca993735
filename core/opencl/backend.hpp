#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "core/backend/backends.hpp"
#include "core/backend/growing_buffer.hpp"
#include "core/backend/passes.hpp"
#include "core/backend/residents.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/resampling.hpp"
#include "core/filters/shapes.hpp"
#include "core/filters/tone_map.hpp"
#include "core/opencl/padded_image.hpp"
#include "core/opencl/program.hpp"

namespace blitlens::opencl {

using Target = std::variant<DeviceRgba, ImageRgba>;

/// The device of all OpenCL strategies, in a context that shares with GL if it can.
const Device& chosen_device(Backends& backends);

/// Filters as OpenCL kernels. Every call queues on `kernel_queue()` and returns at once. For the
/// thread that made it.
class Backend {
 public:
  static constexpr Memory memory = Memory::opencl;
  static constexpr bool runs_user_kernels = true;
  using Rgba = DeviceRgba;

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

  /// In a context without GL, which any thread may therefore use.
  explicit Backend(Backends& backends);
  explicit Backend(Device device) : device_(std::move(device)) {}

  const Device& device() const { return device_; }
  Queue& kernel_queue() { return kernel_queue_; }
  // The copy engines run these beside the kernels, and beside each other.
  Queue& upload_queue() { return upload_queue_; }
  Queue& download_queue() { return download_queue_; }

  void convert(const DevicePicture& source, const Recolouring<Rgba>& recolouring,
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
  void to_yuv(const DeviceRgba& source, const DevicePicture& target);

  static bool is_linear(const Target& target) { return std::holds_alternative<DeviceRgba>(target); }
  /// With the filling of the margins before it, and their check after it.
  std::unique_ptr<KernelRun> run(const ops::UserKernel& kernel, FrameNumber number,
                                 const KernelImages& images);

  DeviceRgba scratch(std::size_t index, Size size);
  DeviceRgba padded_scratch(std::size_t index, Size size);

  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    kernel_queue_.time(stage, recorder, work);
  }
  void drain() const;
  /// Call it before SVM is freed, since a kernel object keeps the last pointers that it was given.
  void release_svm_kernels();

 private:
  Program& program(const char* kernel, int variant, kernels::Shape shape, bool writes_image);
  /// One of kernels.cl, with one work-group for each tile.
  void launch(const char* kernel, int variant, kernels::Shape shape, const Target& target,
              const auto&... arguments);
  void launch_recolouring(const char* kernel, int variant, kernels::Shape shape,
                          const Recolouring<Rgba>& recolouring, const Target& target,
                          const auto&... arguments);
  Program& margins_program();
  cl_mem resident(const std::shared_ptr<const void>& owner, std::span<const std::byte> table);

  Device device_;
  Queue kernel_queue_{device_};
  Queue upload_queue_{device_};
  Queue download_queue_{device_};
  // By kernel, variant and whether it writes an image. Each is built on first use.
  std::map<std::tuple<std::string_view, int, bool>, Program> programs_;
  std::array<Growing<DeviceMemory>, scratch_images> scratch_;
  std::array<PaddedImage, padded_images> padded_;
  std::optional<Program> margins_program_;
  Residents<cl::Buffer> tables_;
};

}  // namespace blitlens::opencl
