#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/padded_layout.hpp"
#include "core/backends/common/sink.hpp"
#include "core/backends/common/work.hpp"
#include "core/base/error.hpp"

namespace blitlens {

/// Converts a picture to RGBA8, filters it and writes it to a target. The viewer, the race, export
/// and the library all run their frames through this class.
///
/// `run` queues the kernels on the stream and returns, unless it has to wait for a user's kernel to
/// enforce the time limit. If the target is RGBA8, the last kernel writes it directly. A user's
/// kernel is the exception: it always writes an image with guard margins, which is then copied.
template <Backend B>
class Executor {
 public:
  using Source = typename B::Source;
  using Rgba = typename B::Rgba;
  using Target = typename B::Target;
  using Stream = typename B::Stream;

  /// Both arguments must outlive the executor. Without a monitor, users' kernels have no time
  /// limit.
  explicit Executor(B& backend, KernelMonitor* monitor = nullptr)
      : backend_(&backend), monitor_(monitor) {}

  /// Writes the result to RGBA8 memory or a mapped texture. The target may be the source itself:
  /// only the first pass reads the source, and that pass reads no neighbouring pixels of RGBA.
  void run(const Source& source, const Target& target, Stream& stream, const Work& work,
           Recorder& recorder) {
    if constexpr (RunsUserKernels<B>) {
      if (ends_in_user_kernel(work)) {
        const Rgba result = run_to_scratch(source, stream, work, recorder);
        copy(result, target, "to target", B::memory, stream, recorder);
        return;
      }
    }
    run_passes(source, target, stream, work, recorder);
  }

  /// Writes the result to a picture of any size and format, in the backend's kind of memory.
  void run(const Source& source, const OutputSpec& output, Stream& stream, const Work& work,
           Recorder& recorder)
    requires WritesPictures<B>
  {
    const auto& target = std::get<Source>(output.target);
    const PixelFormat& pixel = target.format.pixel;
    const Rgba rgba_target{target.planes[0], output.size};
    const bool is_resampled = output.turn != Orientation{} || output.size != source.format.size;
    if (pixel.layout == Layout::rgba && !is_resampled && !output.overlaps_source) {
      run(source, Target(rgba_target), stream, work, recorder);
      return;
    }

    Rgba result = run_to_scratch(source, stream, work, recorder);
    if (is_resampled) {
      result = resample(result, output, stream);
    }
    if (pixel.layout == Layout::rgba) {
      copy(result, rgba_target, "to target", B::memory, stream, recorder);
    } else if (pixel.is_packed() || pixel == PixelFormat{Layout::grey}) {
      backend_->to_packed(result, target, stream);
    } else {
      backend_->to_yuv(result, target, stream);
    }
  }

  /// Writes the result to the target that a strategy's sink provides for this frame.
  template <Sink S>
  void run(const Source& source, S& sink, Stream& stream, const Work& work, Recorder& recorder) {
    // If a user's kernel faults while a GL object is mapped, the object can never be unmapped. The
    // kernel therefore finishes before the sink maps anything, and its result is copied.
    if constexpr (BorrowsFromGl<S>) {
      if (work.has_user_kernel()) {
        const Rgba result = run_to_scratch(source, stream, work, recorder);
        wait_for_user_kernels(recorder, &stream);
        sink.deliver(recorder, [&](const Target& target) {
          const bool is_buffer = std::holds_alternative<Rgba>(target);
          copy(result, target, is_buffer ? "to PBO" : "to texture", Memory::gl, stream, recorder);
        });
        return;
      }
    }
    sink.deliver(recorder, [&](const auto& target) {
      run(source, target, stream, work, recorder);
      // A sink without a fence is about to block with no time limit, so wait with the limit first.
      if (!HasFence<S> && monitor_ != nullptr && monitor_->has_launches()) {
        wait_for_user_kernels(recorder);
      }
    });
  }

  /// Writes the result to a scratch image, which stays valid until the backend's next frame.
  Rgba run_to_scratch(const Source& source, Stream& stream, const Work& work, Recorder& recorder) {
    const Size size = source.format.size;
    const Rgba result = ends_in_user_kernel(work) ? output_of(work.passes.size() - 1, work, size)
                                                  : backend_->scratch(result_image, size);
    run_passes(source, result, stream, work, recorder);
    return result;
  }

  /// The histogram of the last frame that had Work::computes_histogram set. Valid once the stream
  /// has finished that frame.
  Histogram histogram() const {
    return histogram_pass_ ? histogram_pass_->histogram() : Histogram{};
  }

 private:
  // Indices of the scratch images. The passes write images 0 and 1 alternately.
  static constexpr std::size_t unfiltered_image = 2;  // kept for the histogram
  static constexpr std::size_t history_image = 3;
  static constexpr std::size_t result_image = 4;
  static constexpr std::size_t resampled_image = 5;

  static_assert(unfiltered_image < padded_images && resampled_image < scratch_images);

  static bool ends_in_user_kernel(const Work& work) {
    return !work.computes_histogram && !work.passes.empty() &&
           std::holds_alternative<ops::UserKernel>(work.passes.back().operation);
  }

  static std::size_t image_for(std::size_t pass, const Work& work) {
    return pass == 0 && work.computes_histogram ? unfiltered_image : pass % 2;
  }

  Rgba output_of(std::size_t pass, const Work& work, Size size) {
    if constexpr (RunsUserKernels<B>) {
      if (work.has_user_kernel()) {
        return backend_->padded_scratch(image_for(pass, work), size);
      }
    }
    return backend_->scratch(image_for(pass, work), size);
  }

  /// If the last pass is a user's kernel, the result is left in that pass's `output_of` image, and
  /// the target is not written.
  void run_passes(const Source& source, const Target& target, Stream& stream, const Work& work,
                  Recorder& recorder) {
    const Size size = source.format.size;
    const std::span<const Pass> passes = work.passes.empty() ? conversion_only_ : work.passes;
    const std::size_t last = passes.size() - 1;

    for (std::size_t index = 0; index <= last; ++index) {
      const Pass& pass = passes[index];
      const std::size_t bytes_read = index == 0 ? source.format.bytes() : rgba_bytes(size);
      Stage stage = Stage::kernel(
          pass.name, B::memory, bytes_read + (rgba_bytes(size) * (pass.needs_previous() ? 3 : 1)));
      stage.filters = pass.filters;
      if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
        const KernelImages images{image_for(index - 1, work), image_for(index, work), size};
        run_user_kernel(*kernel, images, stream, stage, work, recorder);
        continue;
      }
      const bool writes_target = index == last && !work.computes_histogram;
      const Target output = writes_target ? target : Target(output_of(index, work, size));
      stream.time(stage, recorder, [&] {
        if (index == 0) {
          const auto& filters = std::get<ops::PointOp>(pass.operation);
          backend_->convert(source, point_args(filters, work, size), output, stream);
        } else {
          apply(pass.operation, output_of(index - 1, work, size), output, stream, work, size);
        }
      });
    }

    if (work.computes_histogram) {
      if (!histogram_pass_) {
        histogram_pass_.emplace(*backend_);
      }
      auto& pass = *histogram_pass_;
      stream.time(Stage::kernel("histogram", B::memory, 3 * rgba_bytes(size)), recorder, [&] {
        pass.count(output_of(0, work, size), output_of(last, work, size), target, stream);
      });
      recorder.extra([&] { pass.fetch(stream, recorder); });
    }
  }

  void apply(const Operation& operation, const Rgba& source, const Target& target, Stream& stream,
             const Work& work, Size size) {
    std::visit(
        [&]<class Kind>(const Kind& filter) {
          if constexpr (std::is_same_v<Kind, ops::PointOp>) {
            backend_->apply(point_args(filter, work, size), source, target, stream);
          } else if constexpr (!std::is_same_v<Kind, ops::UserKernel>) {
            backend_->apply(filter, source, target, stream);
          }
        },
        operation);
  }

  PointOpArgs<Rgba> point_args(const ops::PointOp& filters, const Work& work, Size size) {
    return {filters, filters.needs_previous() ? backend_->scratch(history_image, size) : Rgba{},
            work.history_valid};
  }

  void run_user_kernel(const ops::UserKernel& kernel, const KernelImages& images, Stream& stream,
                       const Stage& stage, const Work& work, Recorder& recorder) {
    if constexpr (RunsUserKernels<B>) {
      bool has_to_wait = false;
      stream.time(stage, recorder, [&] {
        std::unique_ptr<KernelRun> launch =
            backend_->run(kernel, work.frame_number, images, stream);
        if (monitor_ != nullptr) {
          has_to_wait = monitor_->add(kernel.build, std::move(launch));
        }
      });
      if (has_to_wait) {
        wait_for_user_kernels(recorder);
      }
    } else {
      throw Error("this backend cannot run a user's kernel");
    }
  }

  /// Waits for users' kernels within the monitor's time limit, and then for all of `stream` if it
  /// is not null.
  void wait_for_user_kernels(Recorder& recorder, Stream* stream = nullptr) {
    recorder.time(Stage::wait("your kernel"), [&] {
      monitor_->wait();
      if (stream != nullptr) {
        stream->synchronize();
      }
    });
  }

  void copy(const Rgba& source, const Target& target, std::string_view name, Memory to,
            Stream& stream, Recorder& recorder) {
    stream.time(Stage::copy(name, B::memory, to, rgba_bytes(source.size)), recorder,
                [&] { backend_->apply(PointOpArgs<Rgba>{}, source, target, stream); });
  }

  Rgba resample(const Rgba& source, const OutputSpec& output, Stream& stream) {
    if (!resampling_ || !resampling_->is_for(source.size, output.turn, output.size)) {
      resampling_.emplace(source.size, output.turn, output.size);
    }
    const Rgba resampled = backend_->scratch(resampled_image, output.size);
    backend_->resample(*resampling_, source, resampled, stream);
    return resampled;
  }

  B* backend_;
  KernelMonitor* monitor_;
  std::vector<Pass> conversion_only_ = passes_for({});
  std::optional<typename B::HistogramPass> histogram_pass_;
  std::optional<Resampling> resampling_;
};

}  // namespace blitlens
