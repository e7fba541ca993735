#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/padded_layout.hpp"
#include "core/backends/common/work.hpp"
#include "core/base/error.hpp"

namespace blitlens {

/// The part of an Executor that queues a frame's passes. Each pass runs an RGBA8 kernel or a float
/// kernel, according to the working format at that point of the chain.
template <Backend B>
class PassRunner {
 public:
  using Source = typename B::Source;
  using Pixels = typename B::Pixels;
  using Target = typename B::Target;
  using Stream = typename B::Stream;

  // Indices of the scratch images. The passes write images 0 and 1 alternately.
  static constexpr std::size_t unfiltered_image = 2;  // kept for the histogram
  static constexpr std::size_t history_image = 3;
  static constexpr std::size_t first_spare_image = 4;

  /// An image between two passes, in scratch image `index`. It stays valid until the backend's next
  /// frame.
  struct Result {
    Pixels pixels;
    WorkingFormat format;
    Size size;
    std::size_t index = 0;

    std::size_t bytes() const { return format.at(size).bytes(); }
  };

  /// The state of one frame's run.
  struct Run {
    Stream& stream;
    const Work& work;
    Recorder& recorder;
  };

  PassRunner(B& backend, KernelMonitor* monitor) : backend_(&backend), monitor_(monitor) {}

  /// Runs the passes. Returns nothing if the target has been written, which the last built-in pass
  /// or the histogram pass does. Otherwise returns the result in a scratch image.
  std::optional<Result> run_passes(const Source& source, const Target* target, const Run& run) {
    const Work& work = run.work;
    const std::span<const Pass> passes = work.passes.empty() ? conversion_only_ : work.passes;
    const Size size = source.format.size;
    Result input{.format = work.working_format(source.format), .size = size, .index = 1};
    std::optional<Result> unfiltered;

    for (const Pass& pass : passes) {
      const bool converts = &pass == &passes.front();
      const std::size_t bytes_read = converts ? source.format.bytes() : input.bytes();
      Stage stage = Stage::kernel(pass.name, B::memory,
                                  bytes_read + (input.bytes() * (pass.needs_previous() ? 3 : 1)));
      stage.filters = pass.filters;
      if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
        input = run_user_kernel(*kernel, in_kernels_format(input, *kernel, run), stage, run);
        continue;
      }
      if (target != nullptr && &pass == &passes.back() && !work.computes_histogram) {
        apply(pass, converts ? &source : nullptr, input, *target, stage, run);
        return std::nullopt;
      }
      const bool is_kept = converts && work.computes_histogram;
      const Result output =
          image(is_kept ? unfiltered_image : other_index(input), input.format, size, work);
      apply(pass, converts ? &source : nullptr, input, Target(output.pixels), stage, run);
      input = output;
      if (is_kept) {
        unfiltered = output;
      }
    }
    if (!unfiltered) {
      return input;
    }
    const Result copy = image(other_index(input), input.format, size, work);
    compute_histogram(*unfiltered, input, target != nullptr ? *target : Target(copy.pixels), run);
    return target != nullptr ? std::nullopt : std::optional(copy);
  }

  /// Copies an image to a target in the format `pixel`, through the display transform if there is
  /// one.
  void copy(const Result& source, const Target& target, const PixelFormat& pixel,
            const DisplayTable& display, Stream& stream) {
    if (source.format.pixel == rgba8 && pixel == rgba8 && !display) {
      backend_->apply(PointOpArgs<Pixels>{}, source.pixels, target, stream);
    } else {
      backend_->launch(float_call::copy(FloatImage::of(source.format.pixel, source.size),
                                        storage_of(pixel), display),
                       {.source = source.pixels}, target, stream);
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

  Histogram histogram() const {
    Histogram histogram = histogram_pass_ ? histogram_pass_->histogram() : Histogram{};
    histogram.range = histogram_range_;
    return histogram;
  }

 private:
  static_assert(unfiltered_image < padded_images);

  static std::size_t other_index(const Result& image) { return image.index == 0 ? 1 : 0; }

  Result image(std::size_t index, const WorkingFormat& format, Size size, const Work& work) {
    if constexpr (RunsUserKernels<B>) {
      if (work.has_user_kernel()) {
        return {backend_->padded_scratch(index, format.at(size)), format, size, index};
      }
    }
    return {backend_->scratch(index, format.at(size)), format, size, index};
  }

  /// `planes` is the frame's picture for the first pass, which converts it, and null for the
  /// others. For the first pass, `input` gives only the format and size.
  void apply(const Pass& pass, const Source* planes, const Result& input, const Target& target,
             const Stage& stage, const Run& run) {
    const Pixels history = pass.needs_previous()
                               ? backend_->scratch(history_image, input.format.at(input.size))
                               : Pixels{};
    const bool history_valid = run.work.history_valid;
    run.stream.time(stage, run.recorder, [&] {
      if (input.format.pixel == rgba8) {
        apply_to_rgba8(pass.operation, planes, input.pixels, history, target, run);
        return;
      }
      const auto image = FloatImage::of(input.format.pixel, input.size, run.work.returns_to_yuv);
      const FloatCall call =
          planes != nullptr
              ? float_call::convert(planes->format, image, std::get<ops::PointOp>(pass.operation),
                                    history_valid)
              : float_call::filter(pass.operation, image, history_valid);
      backend_->launch(call, {input.pixels, history, planes}, target, run.stream);
    });
  }

  void apply_to_rgba8(const Operation& operation, const Source* planes, const Pixels& source,
                      const Pixels& history, const Target& target, const Run& run) {
    std::visit(
        [&]<class Kind>(const Kind& filter) {
          if constexpr (std::is_same_v<Kind, ops::PointOp>) {
            const PointOpArgs<Pixels> point_args{filter, history, run.work.history_valid};
            if (planes != nullptr) {
              backend_->convert(*planes, point_args, target, run.stream);
            } else {
              backend_->apply(point_args, source, target, run.stream);
            }
          } else if constexpr (!std::is_same_v<Kind, ops::UserKernel>) {
            backend_->apply(filter, source, target, run.stream);
          }
        },
        operation);
  }

  /// Converts the image to the pixels that a user's kernel declares, if it has others.
  Result in_kernels_format(const Result& input, const ops::UserKernel& kernel, const Run& run) {
    const WorkingFormat format = format_for_kernel(input.format, kernel);
    if (format == input.format) {
      return input;
    }
    const Result output = image(other_index(input), format, input.size, run.work);
    const bool is_tone_mapped = format.colour != input.format.colour;
    const Stage stage = Stage::kernel(kernel.takes_floats ? "to float" : "to 8-bit", B::memory,
                                      input.bytes() + output.bytes());
    run.stream.time(stage, run.recorder, [&] {
      copy(input, Target(output.pixels), format.pixel,
           is_tone_mapped ? display_table(input.format, {}) : nullptr, run.stream);
    });
    return output;
  }

  Result run_user_kernel(const ops::UserKernel& kernel, const Result& input, Stage stage,
                         const Run& run) {
    if constexpr (RunsUserKernels<B>) {
      const Result output = image(other_index(input), input.format, input.size, run.work);
      stage.bytes = 2 * input.bytes();
      bool has_to_wait = false;
      run.stream.time(stage, run.recorder, [&] {
        std::unique_ptr<KernelRun> launch =
            backend_->run(kernel, run.work.frame_number,
                          {input.index, output.index, input.format.at(input.size)}, run.stream);
        if (monitor_ != nullptr) {
          has_to_wait = monitor_->add(kernel.build, std::move(launch));
        }
      });
      if (has_to_wait) {
        wait_for_user_kernels(run.recorder);
      }
      return output;
    } else {
      throw Error("this backend cannot run a user's kernel");
    }
  }

  /// Computes the histogram of `after`, and copies that image to the target.
  void compute_histogram(const Result& before, const Result& after, const Target& target,
                         const Run& run) {
    if (!histogram_pass_) {
      histogram_pass_.emplace(*backend_);
    }
    auto& pass = *histogram_pass_;
    const bool is_rgba8 = before.format.pixel == rgba8 && after.format.pixel == rgba8;
    histogram_range_ = is_rgba8 ? ValueRange{} : run.work.histogram_range;
    const Stage stage = Stage::kernel("histogram", B::memory, before.bytes() + (2 * after.bytes()));
    run.stream.time(stage, run.recorder, [&] {
      if (is_rgba8) {
        pass.count(before.pixels, after.pixels, target, run.stream);
      } else {
        pass.measure(
            float_call::measure(before.format.pixel, FloatImage::of(after.format.pixel, after.size),
                                histogram_range_),
            {after.pixels, before.pixels}, target, run.stream);
      }
    });
    run.recorder.extra([&] { pass.fetch(run.stream, run.recorder); });
  }

  B* backend_;
  KernelMonitor* monitor_;
  std::vector<Pass> conversion_only_ = passes_for({});
  std::optional<typename B::HistogramPass> histogram_pass_;
  ValueRange histogram_range_;
};

}  // namespace blitlens
