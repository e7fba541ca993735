#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/backend/lane.hpp"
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

/// Converts a picture and filters it. The last kernel writes the target, so there is no closing
/// copy. For a user's kernel the target has to be plain memory.
///
/// A backend has `convert(picture, recolouring, target)`, `apply(operation, source, target)` for a
/// Recolouring and for each other operation, some `scratch(index, size)` images of its type `Rgba`,
/// and `time(stage, recorder, work)` to measure its kernels. If it `runs_user_kernels`, it has
/// `run(kernel, frame number, source, target)` for a target that `is_linear`. Its `Counter` has
/// `count(before, after, target)`, which passes `after` on to the target, `fetch(recorder)` to
/// start the counts on their way to the host, and `histogram()`.
template <class Backend>
class Passes {
 public:
  explicit Passes(Backend& backend) : backend_(&backend) {}

  void run(const auto& picture, FrameNumber number, const Work& work, const auto& target,
           Recorder& recorder) {
    const Size size = picture.format.size;
    const std::span<const Pass> passes = work.passes.empty() ? plain_ : work.passes;
    const std::size_t last = passes.size() - 1;

    // Passes take turns at two images, unless the unfiltered picture has to be kept.
    const auto output_of = [&](std::size_t index) -> decltype(auto) {
      return backend_->scratch(index == 0 && work.counts_levels ? unfiltered : index % 2, size);
    };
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
            apply(pass.operation, number, work, size, output_of(index - 1), output);
          }
        });
      };
      index == last && !work.counts_levels ? into(target) : into(output_of(index));
    }

    if (work.counts_levels) {
      auto& counter = counter_ ? *counter_ : counter_.emplace(*backend_);
      backend_->time(Stage::kernel("histogram", Backend::memory, 3 * rgba_bytes(size)), recorder,
                     [&] { counter.count(output_of(0), output_of(last), target); });
      recorder.aside([&] { counter.fetch(recorder); });
    }
  }

  /// The same into an image of the backend's own. A user's kernel may fault, and if GL's memory is
  /// on loan then, it can never be given back.
  void run_apart(const auto& picture, FrameNumber number, const Work& work, Recorder& recorder) {
    run(picture, number, work, backend_->scratch(spare_scratch, picture.format.size), recorder);
  }

  /// What `run_apart` has made.
  void copy_out(Size size, const auto& target, Recorder& recorder) {
    const Stage stage = Stage::copy(Backend::is_linear(target) ? "to PBO" : "to texture",
                                    Backend::memory, Memory::gl, rgba_bytes(size));
    backend_->time(stage, recorder, [&] {
      backend_->apply(Recolouring<Rgba>{}, backend_->scratch(spare_scratch, size), target);
    });
  }

  Histogram histogram() const { return counter_ ? counter_->histogram() : Histogram{}; }

 private:
  using Rgba = typename Backend::Rgba;

  // The scratch images that keep their contents.
  static constexpr std::size_t unfiltered = 2;
  static constexpr std::size_t frame_before = 3;

  Recolouring<Rgba> recolouring(const ops::Recolour& filters, const Work& work, Size size) {
    return {filters, filters.looks_back() ? backend_->scratch(frame_before, size) : Rgba{},
            work.follows_last};
  }

  void apply(const Operation& operation, FrameNumber number, const Work& work, Size size,
             const Rgba& source, const auto& target) {
    std::visit(
        [&]<class Kind>(const Kind& which) {
          if constexpr (std::is_same_v<Kind, ops::Recolour>) {
            backend_->apply(recolouring(which, work, size), source, target);
          } else if constexpr (!std::is_same_v<Kind, ops::UserKernel>) {
            backend_->apply(which, source, target);
          } else if constexpr (Backend::runs_user_kernels) {
            backend_->run(which, number, source, target);
          } else {
            throw Error("this backend runs no user's kernel");
          }
        },
        operation);
  }

  Backend* backend_;
  std::vector<Pass> plain_ = passes_for({});
  std::optional<typename Backend::Counter> counter_;
};

}  // namespace blitlens
