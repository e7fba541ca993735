#pragma once

#include "core/image/frame.hpp"
#include "core/media/encode/encoding.hpp"

namespace blitlens {

/// What all frames of an encoded stream have in common.
struct StreamShape {
  PictureFormat format;  ///< as the encoder takes it, with any padding
  Size size;             ///< without the padding
  bool has_alpha = false;
  Orientation orientation;  ///< the rotation and mirroring that the file asks players to apply
  Ratio pixel_aspect;
  ColourCodes codes;

  /// The transform to apply to a frame's pixels so that, under the stream's orientation, they look
  /// as they would under the frame's own.
  Orientation turn_for(const Frame& frame) const;
  /// Whether the frame's samples can be encoded as they are, without conversion.
  bool takes_samples_of(const Frame& frame) const;
};

/// The shape of a stream that starts with this frame.
StreamShape shape_for(const Frame& first, bool is_filtered, const Encoding& encoding);

}  // namespace blitlens
