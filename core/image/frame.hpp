#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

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
  concealed,  ///< part of the frame could not be read, and the decoder has filled it in
  lost,       ///< the frame does not decode, and has a neighbouring frame's picture
};

/// How a frame was coded in the stream. None of this affects how it is shown.
struct Coding {
  std::string_view pixel_format;  ///< by FFmpeg's name, before any repacking; in static storage
  char picture_type = '?';        ///< I, P, B and so on
  bool is_key = false;
  Scan scan = Scan::progressive;
  ColourCodes codes;
  Integrity integrity = Integrity::intact;

  bool operator==(const Coding&) const = default;
};

/// A decoded picture or a caller's image, in host or device memory. Copies share the pixels.
struct Frame {
  AnyPicture picture;
  std::shared_ptr<const void> owner;  ///< keeps the pixels alive
  std::optional<Memory> pinned_for;   ///< the device for which the host memory is pinned
  Presentation presentation;
  Coding coding;

  Clock::time_point decode_start;
  std::optional<Duration> decode_time;
  std::optional<Duration> repack_time;  ///< in libswscale, for a format that backends cannot read
  std::optional<Duration> cache_copy_time;
  bool is_from_cache = false;

  /// The frame before this one, if a temporal filter needs it. It has no `previous` of its own.
  std::shared_ptr<const Frame> previous;
  /// Set for a library caller's images, which have no `previous`: a temporal filter then compares
  /// with whichever frame was processed last.
  bool is_from_caller = false;

  const PictureFormat& format() const { return format_of(picture); }
  PictureFormat& format() { return format_of(picture); }
  Memory memory() const { return pinned_for ? Memory::pinned : memory_of(picture); }

  void attach_previous(Frame before) {
    before.previous.reset();
    previous = std::make_shared<const Frame>(std::move(before));
  }
};

/// The frame and its `previous`, both with the user's colour settings in place of the file's tags.
inline Frame overridden(Frame frame, const ColourOverride& colour) {
  frame.format() = overridden(frame.format(), colour);
  if (frame.previous) {
    Frame before = *frame.previous;
    before.format() = overridden(before.format(), colour);
    frame.attach_previous(std::move(before));
  }
  return frame;
}

}  // namespace blitlens
