#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "core/base/time.hpp"
#include "core/image/geometry.hpp"
#include "core/image/view.hpp"

namespace blitlens {

/// Counts from 0, in display order, the frames that a full decode yields.
using FrameNumber = std::int64_t;

/// When and how a frame is meant to be seen.
struct Presentation {
  FrameNumber number = 0;
  Duration time{};  ///< since frame 0; always increases with the number
  Duration duration{};
  Orientation orientation;
  Ratio pixel_aspect;  ///< width over height of a stored pixel

  bool operator==(const Presentation&) const = default;
};

/// A finished picture, wherever the decoder left it. Copies share the pixels.
struct Frame {
  std::variant<HostPicture, CudaPicture> picture;
  std::shared_ptr<const void> owner;  ///< keeps the pixels alive
  std::optional<Memory> pinned_for;   ///< the device that can read a host picture where it lies
  Presentation presentation;

  Clock::time_point decode_start;
  std::optional<Duration> decode_time;
  std::optional<Duration> repack_time;  ///< libswscale's, for a format that backends cannot read

  const PictureFormat& format() const {
    return std::visit([](const auto& view) -> const PictureFormat& { return view.format; },
                      picture);
  }
  Memory memory() const {
    if (std::holds_alternative<CudaPicture>(picture)) {
      return Memory::cuda;
    }
    return pinned_for ? Memory::pinned : Memory::host;
  }
};

}  // namespace blitlens
