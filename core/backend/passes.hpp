#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/backend/lane.hpp"
#include "core/backend/padded_layout.hpp"
#include "core/base/error.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// The first of two scratch images that Passes leaves alone.
inline constexpr std::size_t spare_scratch = 4;
inline constexpr std::size_t scratch_images = spare_scratch + 2;

/// Per-pixel filters, with what they need to look back. The subtracting step reads `memory` if it
/// `remembers`, and in any case leaves there what it was given. That is a scratch image, or none if
/// there is no such step.
template <class Image>
struct Recolouring {
  ops::Recolour filters;
  Image memory{};
  bool remembers = false;
};

/// Which two of a backend's padded scratch images a user's kernel reads and writes.
struct KernelImages {
  std::size_t source = 0;
  std::size_t target = 0;
  Size size;
};

/// Converts a picture and filters it. The last kernel writes the target, so there is no closing
/// copy, unless that is a user's: it only ever gets images with margins.
///
/// A backend has `convert(picture, recolouring, target)`, `apply(operation, source, target)` for a
/// Recolouring and for each other operation, some `scratch(index, size)` images of its type `Rgba`,
/// and `time(stage, recorder, work)` to measure its kernels. If it `runs_user_kernels`, it has
/// `padded_scratch(index, size)` and `run(kernel, frame number, images)`. Its `Counter` has
/// `count(before, after, target)`, which passes `after` on to the target, `fetch(recorder)` to
/// start the counts on their way to the host, and `histogram()`.
template <class Backend>
class Passes {
 public:
  using Rgba = typename Backend::Rgba;

  /// Without a monitor, users' kernels are queued like any others, with no time limit.
  explicit Passes(Backend& backend, KernelMonitor* monitor = nullptr)
      : backend_(&backend), monitor_(monitor) {}

  void run(const auto& picture, FrameNumber number, const Work& work, const auto& target,
           Recorder& recorder) {
    if constexpr (Backend::runs_user_kernels) {
      if (ends_in_user_kernel(work)) {
        const Rgba result = run_apart(picture, number, work, recorder);
        copy(result, "to target", Backend::memory, target, recorder);
        return;
      }
    }
    run_passes(picture, number, work, target, recorder);
  }

  /// The same into an image of the backend's own, which lasts until the next frame. A user's kernel
  /// may fault, and if GL's memory is on loan then, it can never be given back.
  Rgba run_apart(const auto& picture, FrameNumber number, const Work& work, Recorder& recorder) {
    const Size size = picture.format.size;
    const Rgba result = ends_in_user_kernel(work) ? output_of(work.passes.size() - 1, work, size)
                                                  : backend_->scratch(spare_scratch, size);
    run_passes(picture, number, work, result, recorder);
    return result;
  }

  /// What `run_apart` has made, into memory of GL's.
  void copy_out(const Rgba& result, const auto& target, Recorder& recorder) {
    copy(result, Backend::is_linear(target) ? "to PBO" : "to texture", Memory::gl, target,
         recorder);
  }

  /// Waits for users' kernels, as KernelMonitor::wait does, and then calls `wait_for_the_rest`.
  void wait_for_user_kernels(Recorder& recorder, const auto& wait_for_the_rest) {
    recorder.time(Stage::wait("your kernel"), [&] {
      monitor_->wait();
      wait_for_the_rest();
    });
  }

  Histogram histogram() const { return counter_ ? counter_->histogram() : Histogram{}; }

 private:
  // The scratch images that keep their contents.
  static constexpr std::size_t unfiltered = 2;
  static constexpr std::size_t frame_before = 3;

  static_assert(unfiltered < padded_images);

  static bool ends_in_user_kernel(const Work& work) {
    return !work.counts_levels && !work.passes.empty() &&
           std::holds_alternative<ops::UserKernel>(work.passes.back().operation);
  }

  /// Passes take turns at two images, unless the unfiltered picture has to be kept.
  static std::size_t image_for(std::size_t pass, const Work& work) {
    return pass == 0 && work.counts_levels ? unfiltered : pass % 2;
  }

  decltype(auto) output_of(std::size_t pass, const Work& work, Size size) {
    if constexpr (Backend::runs_user_kernels) {
      return work.has_user_kernel() ? backend_->padded_scratch(image_for(pass, work), size)
                                    : backend_->scratch(image_for(pass, work), size);
    } else {
      return backend_->scratch(image_for(pass, work), size);
    }
  }

  /// A user's kernel leaves its result in `output_of`, even if it is the last.
  void run_passes(const auto& picture, FrameNumber number, const Work& work, const auto& target,
                  Recorder& recorder) {
    const Size size = picture.format.size;
    const std::span<const Pass> passes = work.passes.empty() ? plain_ : work.passes;
    const std::size_t last = passes.size() - 1;

    for (std::size_t index = 0; index <= last; ++index) {
      const Pass& pass = passes[index];
      const std::size_t bytes_read = index == 0 ? picture.format.bytes() : rgba_bytes(size);
      Stage stage = Stage::kernel(pass.name, Backend::memory,
                                  bytes_read + (rgba_bytes(size) * (pass.looks_back() ? 3 : 1)));
      stage.filters = pass.filters;
      const auto into = [&](const auto& output) {
        backend_->time(stage, recorder, [&] {
          if (index == 0) {
            const auto& filters = std::get<ops::Recolour>(pass.operation);
            backend_->convert(picture, recolouring(filters, work, size), output);
          } else {
            apply(pass.operation, work, size, output_of(index - 1, work, size), output);
          }
        });
      };
      if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation)) {
        run_user_kernel(*kernel, number, {image_for(index - 1, work), image_for(index, work), size},
                        stage, recorder);
      } else if (index == last && !work.counts_levels) {
        into(target);
      } else {
        into(output_of(index, work, size));
      }
    }

    if (work.counts_levels) {
      auto& counter = counter_ ? *counter_ : counter_.emplace(*backend_);
      backend_->time(
          Stage::kernel("histogram", Backend::memory, 3 * rgba_bytes(size)), recorder,
          [&] { counter.count(output_of(0, work, size), output_of(last, work, size), target); });
      recorder.aside([&] { counter.fetch(recorder); });
    }
  }

  void run_user_kernel(const ops::UserKernel& kernel, FrameNumber number,
                       const KernelImages& images, const Stage& stage, Recorder& recorder) {
    if constexpr (Backend::runs_user_kernels) {
      bool has_to_wait = false;
      backend_->time(stage, recorder, [&] {
        std::unique_ptr<KernelRun> run = backend_->run(kernel, number, images);
        if (monitor_ != nullptr) {
          has_to_wait = monitor_->add(kernel.build, std::move(run));
        }
      });
      if (has_to_wait) {
        wait_for_user_kernels(recorder, [] {});
      }
    } else {
      throw Error("this backend runs no user's kernel");
    }
  }

  void copy(const Rgba& source, std::string_view name, Memory to, const auto& target,
            Recorder& recorder) {
    backend_->time(Stage::copy(name, Backend::memory, to, rgba_bytes(source.size)), recorder,
                   [&] { backend_->apply(Recolouring<Rgba>{}, source, target); });
  }

  Recolouring<Rgba> recolouring(const ops::Recolour& filters, const Work& work, Size size) {
    return {filters, filters.looks_back() ? backend_->scratch(frame_before, size) : Rgba{},
            work.follows_last};
  }

  void apply(const Operation& operation, const Work& work, Size size, const Rgba& source,
             const auto& target) {
    std::visit(
        [&]<class Kind>(const Kind& which) {
          if constexpr (std::is_same_v<Kind, ops::Recolour>) {
            backend_->apply(recolouring(which, work, size), source, target);
          } else if constexpr (!std::is_same_v<Kind, ops::UserKernel>) {
            backend_->apply(which, source, target);
          }
        },
        operation);
  }

  Backend* backend_;
  KernelMonitor* monitor_;
  std::vector<Pass> plain_ = passes_for({});
  std::optional<typename Backend::Counter> counter_;
};

}  // namespace blitlens
