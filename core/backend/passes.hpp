#pragma once

#include <optional>
#include <variant>

#include "core/backend/lane.hpp"

namespace blitlens {

inline constexpr std::size_t scratch_images = 3;

/// Converts a picture and filters it. The last kernel writes the target, so there is no closing
/// copy.
///
/// A backend has `convert(picture, target)`, `apply(operation, source, target)`, some
/// `scratch(index, size)` images, and `time(stage, recorder, work)` to measure its kernels. Its
/// `Counter` has `count(before, after, target)`, which passes `after` on to the target,
/// `fetch(recorder)` to start the counts on their way to the host, and `histogram()`.
template <class Backend>
class Passes {
 public:
  explicit Passes(Backend& backend) : backend_(&backend) {}

  void run(const auto& picture, const Work& work, const auto& target, Recorder& recorder) {
    const Size size = picture.format.size;
    const std::size_t last_pass = work.operations.size() + (work.counts_levels ? 1 : 0);
    // Passes take turns at two images. A third keeps the unfiltered picture, if that is needed.
    const auto output_of = [&](std::size_t pass) -> decltype(auto) {
      return backend_->scratch(pass == 0 && work.counts_levels ? 2 : pass % 2, size);
    };
    const auto run_pass = [&](std::size_t pass, std::string_view name, std::size_t bytes_read,
                              const auto& kernel) {
      const Stage stage = Stage::kernel(name, Backend::memory, bytes_read + rgba_bytes(size));
      const auto into = [&](const auto& output) {
        backend_->time(stage, recorder, [&] { kernel(output); });
      };
      pass == last_pass ? into(target) : into(output_of(pass));
    };

    run_pass(0, "convert", picture.format.bytes(),
             [&](const auto& output) { backend_->convert(picture, output); });
    for (std::size_t i = 0; i < work.operations.size(); ++i) {
      std::visit(
          [&](const auto& operation) {
            run_pass(i + 1, operation.name, rgba_bytes(size),
                     [&](const auto& output) { backend_->apply(operation, output_of(i), output); });
          },
          work.operations[i]);
    }
    if (work.counts_levels) {
      auto& counter = counter_ ? *counter_ : counter_.emplace(*backend_);
      run_pass(last_pass, "histogram", 2 * rgba_bytes(size), [&](const auto& output) {
        counter.count(output_of(0), output_of(last_pass - 1), output);
      });
      recorder.aside([&] { counter.fetch(recorder); });
    }
  }

  Histogram histogram() const { return counter_ ? counter_->histogram() : Histogram{}; }

 private:
  Backend* backend_;
  std::optional<typename Backend::Counter> counter_;
};

}  // namespace blitlens
