#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include <opencv2/core/types.hpp>

#include "core/backends/common/analysis_runner.hpp"
#include "core/backends/common/backend.hpp"
#include "core/backends/common/padded_layout.hpp"
#include "core/backends/common/pixelate.hpp"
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

  /// False for OpenCV's UMats.
  static constexpr bool has_plain_pixels = requires(Pixels pixels) { pixels.plane; };

  // Indices of the scratch images. The passes write images 0 and 1 alternately.
  static constexpr std::size_t unfiltered_image = 2;  // kept for an analysis
  static constexpr std::size_t region_image = 3;      // the result of a filter that has a region
  static constexpr std::size_t history_image = 4;
  static constexpr std::size_t first_pixelate_image = 5;
  static constexpr std::size_t first_spare_image = 7;

  /// An image between two passes, in scratch image `index`. It stays valid until the backend's next
  /// frame.
  struct Result {
    Pixels pixels;
    WorkingFormat format;
    Size size;
    std::size_t index = 0;
    /// Set for a `part` of an image: where the whole image lies, in the part's coordinates.
    std::optional<Rect> whole;

    std::size_t bytes() const { return format.at(size).bytes(); }

    /// A view of a rectangle that is inside the image.
    Result part(const Rect& area) const {
      Result view{pixels, format, area.size, index, Rect{-area.x, -area.y, size}};
      if constexpr (has_plain_pixels) {
        view.pixels = Source{format.at(size), {pixels.plane}}.region(area).plane_view(0);
      } else {
        view.pixels = pixels(cv::Rect(area.x, area.y, area.size.width, area.size.height));
      }
      return view;
    }
  };

  /// The state of one frame's run.
  struct Run {
    Stream& stream;
    const Work& work;
    Recorder& recorder;
  };

  PassRunner(B& backend, KernelMonitor* monitor)
      : backend_(&backend), monitor_(monitor), analyses_(backend) {}

  AnalysisRunner<B>& analyses() { return analyses_; }
  const AnalysisRunner<B>& analyses() const { return analyses_; }

  /// Runs the passes, and the analyses of their result. Returns nothing if the target has been
  /// written, which an analysis may do, or a last pass that is built in and has no region.
  /// Otherwise returns the result in a scratch image.
  std::optional<Result> run_passes(const Source& source, const Target* target, const Run& run) {
    const Work& work = run.work;
    const std::span<const Pass> passes = work.passes.empty() ? conversion_only_ : work.passes;
    const Size size = source.format.size;
    Result input{.format = work.working_format(source.format), .size = size, .index = 1};
    const bool is_analysed = any_reads_filtered(work.analyses);
    const bool keeps_unfiltered = any_reads(work.analyses, AnalysisInputs::filtered_and_unfiltered);
    std::optional<Result> unfiltered;

    for (const Pass& pass : passes) {
      if (pass.region) {
        input = run_in_region(pass, input, run);
        continue;
      }
      if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
        input = in_format(format_for_kernel(input.format, *kernel), input, run);
        input = run_user_kernel(pass, input, other_index(input), run);
        continue;
      }
      const bool converts = &pass == &passes.front();
      if (target != nullptr && &pass == &passes.back() && !is_analysed) {
        apply(pass, converts ? &source : nullptr, input, *target, run);
        return std::nullopt;
      }
      const bool is_kept = converts && keeps_unfiltered;
      const Result output =
          image(is_kept ? unfiltered_image : other_index(input), input.format, size, work);
      apply(pass, converts ? &source : nullptr, input, Target(output.pixels), run);
      input = output;
      if (is_kept) {
        unfiltered = output;
      }
    }
    return is_analysed ? analyse(source.format, input, unfiltered, target, run) : input;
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

 private:
  static_assert(unfiltered_image < padded_images && region_image < padded_images);

  static std::size_t other_index(const Result& image) { return image.index == 0 ? 1 : 0; }

  Result image(std::size_t index, const WorkingFormat& format, Size size, const Work& work) {
    if constexpr (RunsUserKernels<B>) {
      if (work.has_user_kernel()) {
        return {backend_->padded_scratch(index, format.at(size)), format, size, index};
      }
    }
    return {backend_->scratch(index, format.at(size)), format, size, index};
  }

  static Stage stage_of(const Pass& pass, std::size_t bytes) {
    Stage stage = Stage::kernel(pass.name, B::memory, bytes);
    stage.filters = pass.filters;
    return stage;
  }

  /// Filters the part of the input that the region needs, and copies the region back into the
  /// input. No other pixel is written, so the cost follows the region's size.
  Result run_in_region(const Pass& pass, const Result& input, const Run& run) {
    const std::optional<Rect> area = run.work.area_of(pass, input.size);
    if (!area && !pass.needs_previous()) {  // a temporal filter has its history to keep up
      return input;
    }
    const Result filtered = filter_around(area, pass, input, run);
    if (!area) {
      return input;
    }
    const bool keeps_input = input.index == unfiltered_image;
    const Result output =
        keeps_input ? image(other_index(input), input.format, input.size, run.work) : input;
    const Result from = filtered.part(*area);
    const Result to = output.part(*area);
    const Stage stage = Stage::kernel(
        "to region", B::memory, from.bytes() + to.bytes() + (keeps_input ? 2 * input.bytes() : 0));
    run.stream.time(stage, run.recorder, [&] {
      if (keeps_input) {
        copy(input, Target(output.pixels), output.format.pixel, nullptr, run.stream);
      }
      copy(from, Target(to.pixels), to.format.pixel, nullptr, run.stream);
    });
    return output;
  }

  /// Returns an image of the input's size, in which at least `area` holds the pass's result.
  Result filter_around(const std::optional<Rect>& area, const Pass& pass, const Result& input,
                       const Run& run) {
    if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
      WorkingFormat format = input.format;  // not tone-mapped, as the result rejoins the input
      format.pixel = format_for_kernel(format, *kernel).pixel;
      return run_user_kernel(pass, in_format(format, input, run), region_image, run);
    }
    // OpenCV compiles its kernels again for nearly every size, so it gets the whole picture.
    const Rect window = area && has_plain_pixels ? window_for(pass.operation, *area, input.size)
                                                 : Rect{.size = input.size};
    const Result filtered = image(region_image, input.format, input.size, run.work);
    apply(pass, nullptr, input.part(window), Target(filtered.part(window).pixels), run);
    return filtered;
  }

  /// `planes` is the frame's picture for the first pass, which converts it, and null for the
  /// others. For the first pass, `input` gives only the format and size.
  void apply(const Pass& pass, const Source* planes, const Result& input, const Target& target,
             const Run& run) {
    const Pixels history = pass.needs_previous()
                               ? backend_->scratch(history_image, input.format.at(input.size))
                               : Pixels{};
    const bool history_valid = run.work.history_valid;
    const std::size_t bytes_read = planes != nullptr ? planes->format.bytes() : input.bytes();
    const std::size_t bytes = bytes_read + (input.bytes() * (pass.needs_previous() ? 3 : 1));
    run.stream.time(stage_of(pass, bytes), run.recorder, [&] {
      if (const auto* blocks = std::get_if<ops::Pixelate>(&pass.operation)) {
        apply_pixelate(*blocks, input, target, run);
        return;
      }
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

  void apply_pixelate(const ops::Pixelate& blocks, const Result& input, const Target& target,
                      const Run& run) {
    const Rect whole = input.whole.value_or(Rect{.size = input.size});
    const Rect first = run.work.in_source({.size = {blocks.size, blocks.size}}, whole.size);
    pixelate(*backend_, input.pixels, FloatImage::of(input.format.pixel, input.size),
             {whole.x + first.x, whole.y + first.y, first.size}, first_pixelate_image, target,
             run.stream);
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
          } else if constexpr (AppliesOne<B, Kind>) {
            backend_->apply(filter, source, target, run.stream);
          }
        },
        operation);
  }

  /// Converts the image to the pixels that a user's kernel declares, if it has others.
  Result in_format(const WorkingFormat& format, const Result& input, const Run& run) {
    if (format == input.format) {
      return input;
    }
    const Result output = image(other_index(input), format, input.size, run.work);
    const bool is_tone_mapped = format.colour != input.format.colour;
    const Stage stage = Stage::kernel(format.pixel.is_float ? "to float" : "to 8-bit", B::memory,
                                      input.bytes() + output.bytes());
    run.stream.time(stage, run.recorder, [&] {
      copy(input, Target(output.pixels), format.pixel,
           is_tone_mapped ? display_table(input.format, {}) : nullptr, run.stream);
    });
    return output;
  }

  Result run_user_kernel(const Pass& pass, const Result& input, std::size_t output_index,
                         const Run& run) {
    if constexpr (RunsUserKernels<B>) {
      const auto& kernel = std::get<ops::UserKernel>(pass.operation);
      const Result output = image(output_index, input.format, input.size, run.work);
      bool has_to_wait = false;
      run.stream.time(stage_of(pass, 2 * input.bytes()), run.recorder, [&] {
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

  /// Returns as `run_passes` does.
  std::optional<Result> analyse(const PictureFormat& source, const Result& filtered,
                                const std::optional<Result>& unfiltered, const Target* target,
                                const Run& run) {
    const auto run_analyses = [&](const Result& before, const Target& copy) {
      analyses_.run_on_filtered(source, {filtered.pixels, filtered.format.at(filtered.size)},
                                {before.pixels, before.format.at(before.size)}, copy, run.work,
                                run.stream, run.recorder);
    };
    if (!unfiltered) {
      run_analyses(filtered, Target());
      return filtered;
    }
    if (target != nullptr) {
      run_analyses(*unfiltered, *target);
      return std::nullopt;
    }
    Result copy = image(other_index(filtered), filtered.format, filtered.size, run.work);
    run_analyses(*unfiltered, Target(copy.pixels));
    return copy;
  }

  B* backend_;
  KernelMonitor* monitor_;
  std::vector<Pass> conversion_only_ = passes_for({});
  AnalysisRunner<B> analyses_;
};

}  // namespace blitlens
