#pragma once

#include <optional>

#include "core/backends/common/backend.hpp"

namespace blitlens {

/// Queues the kernels that make a progressive picture from the field that `frame` selects, and
/// returns that picture. It stays valid until the next call on this backend. `previous` and `next`
/// are the neighbouring frames, or empty where there is none.
template <Backend B, class Source = typename B::Source>
Source deinterlace(B& backend, const Frame& frame, const std::optional<Source>& previous,
                   const Source& current, const std::optional<Source>& next, Recorder& recorder) {
  const bool starts_at_bottom = frame.coding.scan == Scan::bottom_field_first;
  const std::optional<Source>& other_field = frame.is_second_field ? next : previous;
  const kernels::FieldChoice field{.kept_parity = starts_at_bottom != frame.is_second_field ? 1 : 0,
                                   .is_second = frame.is_second_field ? 1 : 0,
                                   .has_other_field = other_field ? 1 : 0};
  const PictureFormat& format = frame.format();
  const Source result = backend.scratch_picture(format);
  auto& stream = backend.stream();
  stream.time(Stage::kernel("deinterlace", B::memory, 4 * format.bytes()), recorder, [&] {
    for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
      backend.launch(float_call::deinterlace(format, plane, field),
                     {.source = current.plane_view(plane),
                      .other = previous.value_or(current).plane_view(plane),
                      .next = next.value_or(current).plane_view(plane)},
                     typename B::Target(result.plane_view(plane)), stream);
    }
  });
  return result;
}

}  // namespace blitlens
