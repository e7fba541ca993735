#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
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

enum class Deinterlace : std::uint8_t {
  off,
  frame,  ///< each frame's first field becomes a progressive picture
  field,  ///< both fields do, which doubles the rate
};

inline constexpr std::array all_deinterlace_modes{Deinterlace::off, Deinterlace::frame,
                                                  Deinterlace::field};

constexpr std::string_view name(Deinterlace mode) {
  constexpr std::array names{"off", "frame", "field"};
  return names.at(static_cast<std::size_t>(mode));
}

/// How many frames before and after a frame are needed to process it.
struct Neighbours {
  int before = 0;
  int after = 0;

  /// `needs_previous` is for a temporal filter, which takes the previous frame's deinterlaced
  /// picture.
  static constexpr Neighbours needed_for(bool needs_previous, Deinterlace mode) {
    const int around = mode != Deinterlace::off ? 1 : 0;
    return {around + (needs_previous ? 1 : 0), around};
  }
  constexpr bool covers(const Neighbours& other) const {
    return before >= other.before && after >= other.after;
  }
  bool operator==(const Neighbours&) const = default;
};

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

struct FrameAnnotations;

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
  std::optional<Duration> function_time;  ///< in the function that a program gave to `play`
  bool is_from_cache = false;

  // The adjacent frames, as far as `neighbours` asks for them and the file has them. `previous` may
  // have a `previous` of its own.
  std::shared_ptr<const Frame> previous;
  std::shared_ptr<const Frame> next;
  Neighbours neighbours;
  Deinterlace deinterlace = Deinterlace::off;  ///< set by `deinterlaced`
  bool is_second_field = false;                ///< selects the field, with Deinterlace::field
  /// Set for a library caller's images, which have no `previous`: a temporal filter then compares
  /// with whichever frame was processed last.
  bool is_from_caller = false;

  /// The picture that this one is compared with, in place of its own unfiltered picture: its
  /// partner in a second video, or what a program's function made it from. May be null.
  std::shared_ptr<const Frame> reference;
  /// Set for a frame of the first of two compared videos, A. Its `reference` is then its partner in
  /// the second, B, and is null if it has no partner.
  bool is_paired = false;
  /// What a program wants drawn over the picture, and the picture's wide integers. May be null.
  std::shared_ptr<const FrameAnnotations> annotations;

  const PictureFormat& format() const { return format_of(picture); }
  PictureFormat& format() { return format_of(picture); }
  Memory memory() const { return pinned_for ? Memory::pinned : memory_of(picture); }

  /// The scan of the picture that the filters get.
  Scan scan() const { return deinterlace == Deinterlace::off ? coding.scan : Scan::progressive; }
  /// Whether all of these neighbours that the file has are attached.
  bool has_neighbours(Neighbours wanted) const {
    wanted.before = static_cast<int>(std::min<FrameNumber>(wanted.before, presentation.number));
    return neighbours.covers(wanted);
  }
  bool has_layout_of(const Frame& other) const {
    return format().pixel == other.format().pixel && format().size == other.format().size;
  }
};

/// A host frame's pixels in ordinary memory of their own.
Frame pageable_copy(const Frame& frame);

/// The frames that `wanted` asks for around frame `number`, in a file whose last frame is `last`.
FrameRange frames_around(FrameNumber number, const Neighbours& wanted, FrameNumber last);

/// Frame `number` with its neighbours attached. `frames` holds the `frames_around` it, in any
/// order.
Frame with_neighbours(std::span<const Frame> frames, FrameNumber number, const Neighbours& wanted);

/// The frame and its `previous`, both with the user's colour settings in place of the file's tags.
Frame overridden(Frame frame, const ColourOverride& colour);

/// Marks the frame, so that a backend deinterlaces it before anything else. A frame that is not
/// tagged as interlaced is taken to have its top field first.
Frame deinterlaced(Frame frame, Deinterlace mode);

/// The picture that is shown just before this one: the previous frame or field. Empty if there is
/// none, or if it was not attached.
std::optional<Frame> preceding_picture(const Frame& frame);

}  // namespace blitlens
