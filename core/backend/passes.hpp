#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <variant>

#include "core/filters/operations.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// Converts a picture and filters it. The last kernel writes the target, so there is no closing
/// copy.
///
/// A backend has `convert(picture, target)`, `apply(operation, source, target)`, two
/// `scratch(index, size)` images, and `time(stage, recorder, work)` to measure its kernels.
template <class Backend>
void run_passes(Backend& backend, const auto& picture, std::span<const Operation> operations,
                const auto& target, Recorder& recorder) {
  const Size size = picture.format.size;
  // Pass n writes scratch image n % 2, and the last pass the target.
  const auto run_pass = [&](std::size_t pass, std::string_view name, std::size_t bytes_read,
                            const auto& kernel) {
    const Stage stage = Stage::kernel(name, Backend::memory, bytes_read + rgba_bytes(size));
    const auto into = [&](const auto& output) {
      backend.time(stage, recorder, [&] { kernel(output); });
    };
    if (pass == operations.size()) {
      into(target);
    } else {
      into(backend.scratch(pass % 2, size));
    }
  };

  run_pass(0, "convert", picture.format.bytes(),
           [&](const auto& output) { backend.convert(picture, output); });
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const auto& input = backend.scratch(i % 2, size);
    std::visit(
        [&](const auto& operation) {
          run_pass(i + 1, operation.name, rgba_bytes(size),
                   [&](const auto& output) { backend.apply(operation, input, output); });
        },
        operations[i]);
  }
}

}  // namespace blitlens
