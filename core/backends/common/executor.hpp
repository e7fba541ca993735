#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <variant>

#include "core/backends/common/pass_runner.hpp"
#include "core/backends/common/sink.hpp"

namespace blitlens {

/// Converts a picture to its working format, filters it and writes it to a target. The viewer, the
/// race, export and the library all run their frames through this class.
///
/// `run` queues the kernels on the stream and returns, unless it has to wait for a user's kernel to
/// enforce the time limit. Where it can, the last filter's kernel writes the target directly.
/// Otherwise the result goes to a scratch image, and one more kernel copies or converts it.
template <Backend B>
class Executor {
 public:
  using Source = typename B::Source;
  using Pixels = typename B::Pixels;
  using Target = typename B::Target;
  using Stream = typename B::Stream;
  using Result = typename PassRunner<B>::Result;

  /// Both arguments must outlive the executor. Without a monitor, users' kernels have no time
  /// limit.
  explicit Executor(B& backend, KernelMonitor* monitor = nullptr)
      : backend_(&backend), monitor_(monitor), runner_(backend, monitor) {}

  /// Writes the result to memory or a mapped texture in Work::result_format. The target may be
  /// the source itself: only the first pass reads the source, and for a packed source it reads only
  /// the pixel that it writes.
  void run(const Source& source, const Target& target, Stream& stream, const Work& work,
           Recorder& recorder) {
    if (const auto result = runner_.run_passes(source, &target, {stream, work, recorder})) {
      copy(*result, target, "to target", B::memory, stream, recorder);
    }
  }

  /// Writes the result to memory or a mapped texture in the packed or grey format `pixel`.
  void run(const Source& source, const Target& target, const PixelFormat& pixel,
           const std::optional<DisplaySettings>& display, Stream& stream, const Work& work,
           Recorder& recorder) {
    const WorkingFormat format = work.result_format(source.format);
    const DisplayTable table = display ? display_table(format, *display) : nullptr;
    if (pixel == format.pixel && !table) {
      run(source, target, stream, work, recorder);
    } else {
      runner_.copy(run_to_scratch(source, stream, work, recorder), target, pixel, table, stream);
    }
  }

  /// Writes the result to a picture of any size and format, in the backend's kind of memory.
  void run(const Source& source, const OutputSpec& output, Stream& stream, Work work,
           Recorder& recorder)
    requires WritesPictures<B>
  {
    const auto& target = std::get<Source>(output.target);
    work.runs_in_floats = output.precision != Precision::working_format;
    work.returns_to_yuv =
        (output.keeps_yuv || output.precision == Precision::floats_with_repeated_chroma) &&
        work.can_keep_yuv(source.format);
    const std::optional<Rect> window = work.window_of_regions(source.format.size);
    if (window && (output.keeps_yuv || is_packed_in_place(source, output))) {
      run_in_window(*window, source, output, stream, work, recorder);
    } else if (!output.keeps_yuv || !work.returns_to_yuv ||
               !run_on_planes(source, target, stream, work)) {
      write_picture(source, output, stream, work, recorder);
    }
  }

  /// Writes the result to the target that a strategy's sink provides for this frame.
  template <Sink S>
  void run(const Source& source, S& sink, Stream& stream, const Work& work, Recorder& recorder) {
    // If a user's kernel faults while a GL object is mapped, the object can never be unmapped. The
    // kernel therefore finishes before the sink maps anything, and its result is copied.
    if constexpr (BorrowsFromGl<S>) {
      if (work.has_user_kernel()) {
        const Result result = run_to_scratch(source, stream, work, recorder);
        runner_.wait_for_user_kernels(recorder, &stream);
        sink.deliver(recorder, [&](const Target& target) {
          const bool is_buffer = std::holds_alternative<Pixels>(target);
          copy(result, target, is_buffer ? "to PBO" : "to texture", Memory::gl, stream, recorder);
        });
        return;
      }
    }
    sink.deliver(recorder, [&](const auto& target) {
      run(source, target, stream, work, recorder);
      // A sink without a fence is about to block with no time limit, so wait with the limit first.
      if (!HasFence<S> && monitor_ != nullptr && monitor_->has_launches()) {
        runner_.wait_for_user_kernels(recorder);
      }
    });
  }

  /// Leaves the result in a scratch image, which stays valid until the backend's next frame.
  Result run_to_scratch(const Source& source, Stream& stream, const Work& work,
                        Recorder& recorder) {
    return runner_.run_passes(source, nullptr, {stream, work, recorder}).value_or(Result{});
  }

  /// The `run` functions queue only those of Work::analyses that read the filtered picture.
  AnalysisRunner<B>& analyses() { return runner_.analyses(); }
  const AnalysisRunner<B>& analyses() const { return runner_.analyses(); }

 private:
  static_assert(PassRunner<B>::first_spare_image + 2 == scratch_images);

  /// Whether a plain copy can write the target: it is packed, or grey that needs no conversion of
  /// range or depth.
  static bool is_packed_target(const OutputSpec& output) {
    const auto& [pixel, size, colour] = format_of(output.target);
    return pixel.is_packed() ||
           (pixel.layout == Layout::grey && size == output.size &&
            pixel.depth == 8 * pixel.sample_bytes() &&
            (pixel.depth == 8 || pixel.is_float || colour.range == Range::full));
  }

  Result spare_image(std::size_t which, const PixelFormat& pixel, Size size) {
    return {
        backend_->scratch(PassRunner<B>::first_spare_image + which, {pixel, size}), {pixel}, size};
  }

  static bool is_in_place(const Source& source, const Source& target) {
    return std::ranges::equal(source.planes, target.planes, [](const auto& a, const auto& b) {
      return a.start == b.start && a.pitch == b.pitch;
    });
  }

  /// Whether the target is the source itself, and would stay as it is without the filters.
  static bool is_packed_in_place(const Source& source, const OutputSpec& output) {
    const auto& target = std::get<Source>(output.target);
    return is_packed_target(output) && target.format == source.format &&
           is_in_place(source, target) && output.turn == Orientation{} && !output.display &&
           !output.crop;
  }

  void write_picture(const Source& source, const OutputSpec& output, Stream& stream,
                     const Work& work, Recorder& recorder) {
    const auto& target = std::get<Source>(output.target);
    const PixelFormat& pixel = target.format.pixel;
    const Size taken = output.crop ? output.crop->size : source.format.size;
    const bool is_resampled = output.turn != Orientation{} || output.size != taken;
    const WorkingFormat format = work.result_format(source.format);
    const DisplayTable display = output.display ? display_table(format, *output.display) : nullptr;
    const Pixels packed{target.planes[0], output.size};
    if (pixel == format.pixel && is_packed_target(output) && !display && !is_resampled &&
        !output.crop && !output.overlaps_source) {
      run(source, Target(packed), stream, work, recorder);
      return;
    }

    Result result = run_to_scratch(source, stream, work, recorder);
    if (output.crop) {
      result = result.part(*output.crop);
    }
    if (display) {
      const Result shown = spare_image(0, pixel.depth > 8 ? rgba16 : rgba8, result.size);
      runner_.copy(result, Target(shown.pixels), shown.format.pixel, display, stream);
      result = shown;
    }
    if (is_resampled) {
      result = resample(result, output, stream);
    }
    if (!is_packed_target(output)) {
      const auto image = FloatImage::of(result.format.pixel, result.size, work.returns_to_yuv);
      backend_->launch(float_call::to_planes(image, target.format),
                       {.source = result.pixels, .planes = &target}, Target(), stream);
    } else if (result.format.pixel == rgba8 && pixel != rgba8 && pixel.depth == 8) {
      backend_->to_packed(result.pixels, target, stream);
    } else {
      runner_.copy(result, Target(packed), pixel, nullptr, stream);
    }
  }

  /// Runs a chain whose filters all have a region, into a target of the source's format. Only the
  /// window is converted, and in YUV only the regions' samples are written back.
  void run_in_window(const Rect& window, const Source& source, const OutputSpec& output,
                     Stream& stream, Work work, Recorder& recorder) {
    work.whole_picture = Rect{-window.x, -window.y, source.format.size};
    const auto& target = std::get<Source>(output.target);
    const Source written = target.region(window);
    if (!output.keeps_yuv) {
      write_picture(source.region(window), {{}, window.size, written}, stream, work, recorder);
      return;
    }
    const Result result = run_to_scratch(source.region(window), stream, work, recorder);
    if (!is_in_place(source, target)) {
      copy_planes(source, target, stream);
    }
    const auto image = FloatImage::of(result.format.pixel, result.size, work.returns_to_yuv);
    for (const Pass& pass : work.passes) {
      if (const std::optional<Rect> area = work.area_of(pass, window.size)) {
        backend_->launch(float_call::to_planes(image, written.format, area),
                         {.source = result.pixels, .planes = &written}, Target(), stream);
      }
    }
  }

  /// Filters YUV planes with no RGB image in between, if the passes allow that: no filter,
  /// per-pixel filters other than `difference`, in place, or one Gaussian or box blur of 4:2:0.
  /// Returns false, having done nothing, for any other passes.
  bool run_on_planes(const Source& source, const Source& target, Stream& stream, const Work& work) {
    const ops::PointOp per_pixel =
        work.passes.empty() ? ops::PointOp() : std::get<ops::PointOp>(work.passes[0].operation);
    if (work.passes.size() <= 1) {
      if (!is_in_place(source, target) && per_pixel.float_steps().empty()) {
        copy_planes(source, target, stream);
        return true;
      }
      if (!is_in_place(source, target) || per_pixel.needs_previous()) {
        return false;
      }
      backend_->launch(float_call::filter_in_planes(per_pixel, target.format), {.planes = &target},
                       Target(), stream);
      return true;
    }
    const PixelFormat& pixel = source.format.pixel;
    const ops::LineWeights* weights = ops::weights_of(work.passes[1].operation);
    if (work.passes.size() > 2 || weights == nullptr || work.passes[1].region ||
        !per_pixel.float_steps().empty() || pixel.subsampling != Size{2, 2}) {
      return false;
    }
    for (int index = 0; index < pixel.plane_count(); ++index) {
      const auto plane = FloatImage::of_plane(source.format, index);
      const bool is_halved = index == 1 || index == 2;
      const Pixels blurred{spare_image(0, grey32f, source.format.size).pixels.plane, plane.size};
      backend_->launch(float_call::blur_plane(*weights, plane, is_halved),
                       {.source = source.plane_view(index)}, Target(blurred), stream);
      backend_->launch(float_call::copy(plane, plane.storage), {.source = blurred},
                       Target(target.plane_view(index)), stream);
    }
    return true;
  }

  void copy_planes(const Source& source, const Source& target, Stream& stream) {
    for (int index = 0; index < source.format.pixel.plane_count(); ++index) {
      const auto plane = FloatImage::of_plane(source.format, index);
      backend_->launch(float_call::copy(plane, plane.storage), {.source = source.plane_view(index)},
                       Target(target.plane_view(index)), stream);
    }
  }

  void copy(const Result& source, const Target& target, std::string_view name, Memory to,
            Stream& stream, Recorder& recorder) {
    stream.time(Stage::copy(name, B::memory, to, source.bytes()), recorder,
                [&] { runner_.copy(source, target, source.format.pixel, nullptr, stream); });
  }

  Result resample(const Result& source, const OutputSpec& output, Stream& stream) {
    if (!resampling_ || !resampling_->is_for(source.size, output.turn, output.size)) {
      resampling_.emplace(source.size, output.turn, output.size);
    }
    const FloatCall call = float_call::resample(
        *resampling_, FloatImage::of(source.format.pixel, source.size), output.size);
    const Result resampled = spare_image(1, source.format.pixel, output.size);
    backend_->launch(call, {.source = source.pixels}, Target(resampled.pixels), stream);
    return resampled;
  }

  B* backend_;
  KernelMonitor* monitor_;
  PassRunner<B> runner_;
  std::optional<Resampling> resampling_;
};

}  // namespace blitlens
