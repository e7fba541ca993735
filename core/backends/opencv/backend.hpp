#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/device_lut_cache.hpp"
#include "core/backends/opencl/backend.hpp"
#include "core/backends/opencv/converter.hpp"
#include "core/backends/opencv/stream.hpp"
#include "core/filters/operations.hpp"
#include "core/image/format.hpp"

namespace blitlens::opencv {

/// Runs the filters as stock cv:: calls on UMats, on the device that the OpenCL strategies use.
/// Each filter uses the fastest calls that give the right pixels, and temporaries are reused. Calls
/// return before the device has finished. Targets must already be allocated at the right size.
class Backend : Immovable {
 public:
  static constexpr Memory memory = Memory::opencl;
  using Source = UMatPicture;
  using Pixels = cv::UMat;
  using Target = cv::UMat;
  using Stream = opencv::Stream;
  using Operands = FloatOperands<Pixels, Source>;

  /// The RGBA8 histogram is made of stock calls. The other analyses run our OpenCL kernels.
  class Reduction {
   public:
    explicit Reduction(Backend& backend) : backend_(&backend) {}

    void begin(std::size_t words, Stream& stream);
    void launch(const FloatCall& call, const Operands& operands, const Target& target,
                Stream& stream);
    void fetch(Stream& stream, Recorder& recorder);
    std::span<const std::uint32_t> fetched() const {
      return own_ && !used_stock_calls_ ? own_->fetched() : std::span(bins_);
    }

   private:
    Backend* backend_;
    std::optional<opencl::Backend::Reduction> own_;
    std::size_t words_to_clear_ = 0;  // of `own_`, before its first kernel
    bool used_stock_calls_ = false;
    cv::UMat change_;
    cv::UMat channel_;
    std::array<cv::UMat, 6> counts_;  // R, G and B, and then the change in each
    std::vector<std::uint32_t> bins_;
  };

  explicit Backend(Backends& backends);

  /// Binds OpenCV's per-thread OpenCL context. Call this before any other call for a frame.
  void bind() const { context_.bind(); }
  bool is_bound() const;

  /// OpenCV compiles most filters' parameters into its programs, and keeps every program for as
  /// long as its context. This counts the variants of filters that it has compiled.
  std::size_t compiled_variants() const { return variants_.size(); }
  /// Frees those programs, by replacing OpenCV's wrapper of our OpenCL context. Each UMat holds
  /// that wrapper, so the transfer paths must be closed first. A kernel holds its UMats until the
  /// driver calls back, which may be late. Then nothing is freed, and the count stays. The same
  /// holds if a library caller uses that wrapper too, as after `share_with_opencv`.
  void unload_programs();

  /// Stock calls would lose precision or NaN in the other working formats, so this runs our OpenCL
  /// kernel on OpenCV's queue and buffers.
  void launch(const FloatCall& call, const Operands& operands, const cv::UMat& target,
              Stream& stream);

  void convert(const UMatPicture& source, const PointOpArgs<Pixels>& point_args,
               const cv::UMat& target, Stream& stream);
  void apply(const PointOpArgs<Pixels>& point_args, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);
  void apply(const ops::Gaussian& gaussian, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);
  void apply(const ops::Box& box, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  void apply(const ops::Sharpen& sharpen, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);
  void apply(const ops::Sobel& sobel, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);
  static void apply(const ops::Median& median, const cv::UMat& source, const cv::UMat& target,
                    Stream& stream);
  void apply(const ops::Bilateral& bilateral, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);
  void apply(const ops::Morphology& morphology, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);
  /// OpenCV has no stencil function, so this runs our OpenCL kernel on OpenCV's queue and buffers.
  void apply(const ops::StencilKernel& stencil, const cv::UMat& source, const cv::UMat& target,
             Stream& stream);

  const cv::UMat& scratch(std::size_t index, const PictureFormat& format);
  const UMatPicture& scratch_picture(const PictureFormat& format);

  Stream& stream() { return stream_; }
  void drain() const { stream_.get().finish(); }

 private:
  /// Every UMat that the backend holds.
  struct Images {
    Converter converter;
    std::array<cv::UMat, scratch_images> scratch;
    UMatPicture scratch_picture;
    cv::UMat across;
    cv::UMat down;
    cv::UMat luma;
    cv::UMat grey;
    cv::UMat colours;
    cv::UMat smoothed;
    cv::UMat converted;
    cv::UMat mixed;
    std::array<cv::UMat, 2> stepped;
    DeviceLutCache<std::vector<cv::UMat>> tables;  // one for each step
  };

  /// Our OpenCL backend in OpenCV's context, for what OpenCV has no exact calls for.
  opencl::Backend& own_kernels();
  /// Applies the part of a step that precedes its lookup table: saturation, grey or difference.
  void mix(const kernels::ColourStep& step, const PointOpArgs<Pixels>& point_args,
           const cv::UMat& source, const cv::UMat& target);

  // OpenCV keeps a context until the thread ends or binds another, so it is given a context without
  // GL sharing.
  opencl::Device device_;
  cv::ocl::OpenCLExecutionContext context_;
  Stream stream_;

  std::optional<opencl::Backend> own_kernels_;
  opencl::Queue own_queue_{stream_.get()};
  Images images_;
  std::set<std::tuple<std::string_view, int, double>> variants_;
};

}  // namespace blitlens::opencv
