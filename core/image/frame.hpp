#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "core/base/time.hpp"
#include "core/image/geometry.hpp"
#include "core/image/view.hpp"

namespace blitlens {

/// Counts a file's frames from 0, in display order.
using FrameNumber = std::int64_t;

/// From `first` to `last`, both included.
struct FrameRange {
  FrameNumber first = 0;
  FrameNumber last = 0;

  constexpr bool contains(FrameNumber number) const { return number >= first && number <= last; }
  bool operator==(const FrameRange&) const = default;
};

/// When and how a frame is meant to be seen.
struct Presentation {
  FrameNumber number = 0;
  Duration time{};  ///< since frame 0; always increases with the number
  Duration duration{};
  Orientation orientation;
  Ratio pixel_aspect;  ///< width over height of a stored pixel

  bool operator==(const Presentation&) const = default;
};

enum class Scan : std::uint8_t { progressive, top_field_first, bottom_field_first };

constexpr std::string_view name(Scan scan) {
  constexpr std::array names{"progressive", "interlaced, top field first",
                             "interlaced, bottom field first"};
  return names.at(static_cast<std::size_t>(scan));
}

enum class Integrity : std::uint8_t {
  intact,     ///< as far as the decoder can tell
  concealed,  ///< a part of it could not be read, and has been painted over
  lost,       ///< it does not decode, and a neighbouring frame's picture stands in for it
};

/// What the stream says of a frame, which changes nothing in how it is shown.
struct Coding {
  std::string_view pixel_format;  ///< by FFmpeg's name, before any repacking; in static storage
  char picture_type = '?';        ///< I, P, B and so on
  bool is_key = false;
  Scan scan = Scan::progressive;
  ColourCodes codes;
  Integrity integrity = Integrity::intact;

  bool operator==(const Coding&) const = default;
};

/// A finished picture, wherever the decoder left it. Copies share the pixels.
struct Frame {
  std::variant<HostPicture, CudaPicture> picture;
  std::shared_ptr<const void> owner;  ///< keeps the pixels alive
  std::optional<Memory> pinned_for;   ///< the device that can read a host picture where it lies
  Presentation presentation;
  Coding coding;

  Clock::time_point decode_start;
  std::optional<Duration> decode_time;
  std::optional<Duration> repack_time;   ///< libswscale's, for a format that backends cannot read
  std::optional<Duration> keeping_time;  ///< to copy it into the cache
  bool is_from_cache = false;

  /// The frame numbered one less, where a filter needs it. It has no `previous` of its own.
  std::shared_ptr<const Frame> previous;

  const PictureFormat& format() const {
    return std::visit([](const auto& view) -> const PictureFormat& { return view.format; },
                      picture);
  }
  PictureFormat& format() {
    return std::visit([](auto& view) -> PictureFormat& { return view.format; }, picture);
  }
  Memory memory() const {
    if (std::holds_alternative<CudaPicture>(picture)) {
      return Memory::cuda;
    }
    return pinned_for ? Memory::pinned : Memory::host;
  }
};

}  // namespace blitlens
