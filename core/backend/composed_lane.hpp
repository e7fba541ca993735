#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <variant>

#include "core/backend/backends.hpp"
#include "core/backend/lane.hpp"

namespace blitlens {

/// Every lane is three parts, of which only the route knows GL:
///
/// - An inlet puts a frame where the backend can read it: `admit(frame, recorder)` gives a Picture.
/// - A backend has `convert(picture, target)`, `apply(operation, source, target)`, two
///   `scratch(index, size)` images, and `time(stage, recorder, work)` to measure its kernels.
/// - A route lends a writable target: `deliver(recorder, draw)` calls `draw(target)` once and turns
///   the result into the texture. The last kernel writes the target, so there is no closing copy.
template <class Backend, class Inlet, class Route>
class ComposedLane final : public Lane {
 public:
  ComposedLane(Backend& backend, const gl::Texture& texture)
      : backend_(&backend), inlet_(backend), route_(backend, texture) {}

  void run(const Frame& frame, std::span<const Operation> operations, Recorder& recorder) override {
    const auto picture = inlet_.admit(frame, recorder);
    route_.deliver(recorder,
                   [&](const auto& target) { draw(picture, operations, target, recorder); });
  }

 private:
  void draw(const auto& picture, std::span<const Operation> operations, const auto& target,
            Recorder& recorder) {
    const Size size = picture.format.size;
    // Pass n writes scratch image n % 2, and the last pass the target.
    const auto run_pass = [&](std::size_t pass, std::string_view name, std::size_t bytes_read,
                              const auto& kernel) {
      const Stage stage = Stage::kernel(name, Backend::memory, bytes_read + rgba_bytes(size));
      const auto into = [&](const auto& output) {
        backend_->time(stage, recorder, [&] { kernel(output); });
      };
      if (pass == operations.size()) {
        into(target);
      } else {
        into(backend_->scratch(pass % 2, size));
      }
    };

    run_pass(0, "convert", picture.format.bytes(),
             [&](const auto& output) { backend_->convert(picture, output); });
    for (std::size_t i = 0; i < operations.size(); ++i) {
      const auto input = backend_->scratch(i % 2, size);
      std::visit(
          [&](const auto& operation) {
            run_pass(i + 1, operation.name, rgba_bytes(size),
                     [&](const auto& output) { backend_->apply(operation, input, output); });
          },
          operations[i]);
    }
  }

  Backend* backend_;
  Inlet inlet_;
  Route route_;
};

template <class Backend, class Inlet, class Route>
std::unique_ptr<Lane> compose_lane(Backends& backends, const gl::Texture& texture) {
  return std::make_unique<ComposedLane<Backend, Inlet, Route>>(backends.get<Backend>(), texture);
}

}  // namespace blitlens
