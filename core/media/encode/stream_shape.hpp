#pragma once

#include "core/image/frame.hpp"
#include "core/media/encode/encoding.hpp"

namespace blitlens {

/// What all frames of an encoded stream have in common.
struct StreamShape {
  PictureFormat format;  ///< as the encoder takes it, with any padding
  Size size;             ///< without
  bool has_alpha = false;
  Orientation orientation;  ///< what the file tells players to do
  Ratio pixel_aspect;
  ColourCodes codes;

  /// What to do with a frame's pixels, so that the stream's orientation shows them as its own
  /// would.
  Orientation turn_for(const Frame& frame) const;
  /// Whether the frame's samples are right for the stream as they are.
  bool takes_samples_of(const Frame& frame) const;
};

/// For a stream that starts with this frame.
StreamShape shape_for(const Frame& first, bool is_filtered, const Encoding& encoding);

}  // namespace blitlens
