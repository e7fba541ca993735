#pragma once

#include "blitlens/timings.hpp"
#include "ui/widget/theme.hpp"

// Each colour has one meaning in the overlay, the Timings panel and the race.
namespace blitlens::ui::stage_colour {

inline constexpr QColor host_transfer = theme::warning;  ///< a copy to or from the host
inline constexpr QColor other_copy = theme::text;        ///< within the host, or within the GPU
inline constexpr QColor no_transfer = theme::good;       ///< nothing is copied
inline constexpr QColor kernel = theme::accent;
inline constexpr QColor synchronisation = theme::idle;
inline constexpr QColor outside_frame_time = theme::violet;  ///< decoding and drawing

constexpr QColor of(const Stage& stage) {
  switch (stage.kind) {
    case StageKind::copy:
      return stage.crosses_host() ? host_transfer : other_copy;
    case StageKind::kernel:
      return kernel;
    case StageKind::wait:
      return synchronisation;
    case StageKind::decode:
    case StageKind::draw:
      break;
  }
  return outside_frame_time;
}

/// The colour of a count of bytes to or from the host.
constexpr QColor of_host_bytes(bool has_any) {
  return has_any ? host_transfer : no_transfer;
}

}  // namespace blitlens::ui::stage_colour
