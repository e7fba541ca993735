#pragma once

#include <type_traits>
#include <variant>
#include <vector>

#include "core/backends/common/executor.hpp"
#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {

/// Makes a call that launches Blitlens's own kernel as the pipeline would, for a chain that fuses
/// into one kernel. Each element of `slots` has a `picture` and a `target`.
template <Backend B>
Rig::Call own_call(B& backend, const FilterChain& chain, const auto& slots) {
  const Operation operation = passes_for(chain).back().operation;
  if (const PictureFormat format = slots[0].picture.format; target_format(format).pixel != rgba8) {
    const auto image = FloatImage::of(target_format(format).pixel, format.size);
    const FloatCall call = chain.empty() ? float_call::convert(format, image, {}, false)
                                         : float_call::filter(operation, image, false);
    return [&backend, &slots, call](std::size_t index) {
      const auto& slot = slots[index];
      backend.launch(call, {.source = slot.picture.plane_view(0), .planes = &slot.picture},
                     slot.target, backend.stream());
    };
  }
  return [&backend, &slots, operation](std::size_t index) {
    const auto& slot = slots[index];
    const Size size = slot.target.size;
    std::visit(
        [&]<class Kind>(const Kind& which) {
          if constexpr (std::is_same_v<Kind, ops::PointOp>) {
            const auto memory =
                which.needs_previous() ? backend.scratch(0, {rgba8, size}) : typename B::Pixels{};
            backend.convert(slot.picture, {which, memory, true}, slot.target, backend.stream());
          } else if constexpr (AppliesOne<B, Kind>) {
            backend.apply(which, {slot.picture.planes[0], size}, slot.target, backend.stream());
          }
        },
        operation);
  };
}

}  // namespace blitlens::benchmark
