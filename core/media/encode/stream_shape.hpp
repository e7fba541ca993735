#pragma once

#include <array>
#include <optional>

#include "core/filters/filter.hpp"
#include "core/image/frame.hpp"
#include "core/image/working_format.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/encode/sample_format.hpp"

namespace blitlens {

/// The static metadata of HDR video, in the units of HEVC's SEI messages.
struct HdrMetadata {
  struct MasteringDisplay {
    /// The x and y of red, green, blue and white, in steps of 0.00002. All 0 if unknown.
    std::array<std::array<std::uint32_t, 2>, 4> points{};
    std::uint32_t max_luminance = 0;  ///< in steps of 0.0001 nits; 0 if unknown
    std::uint32_t min_luminance = 0;

    bool operator==(const MasteringDisplay&) const = default;
  };
  struct LightLevel {
    std::uint32_t max_content;        ///< MaxCLL, in nits
    std::uint32_t max_frame_average;  ///< MaxFALL

    bool operator==(const LightLevel&) const = default;
  };

  std::optional<MasteringDisplay> mastering_display;
  std::optional<LightLevel> light_level;
  bool is_dynamic = false;  ///< the source also has Dolby Vision or HDR10+ metadata

  bool operator==(const HdrMetadata&) const = default;
};

/// What decides a stream's format, besides its first frame and the user's options.
struct StreamSource {
  FilterChain filters;
  HdrMetadata hdr;
  bool is_jpeg = false;      ///< JPEG images, or Motion JPEG
  std::optional<Rect> crop;  ///< in the upright picture
};

/// A frame, and what the filters make of it.
struct FilteredFrame {
  const Frame& frame;
  bool is_filtered = false;
  WorkingFormat result;

  /// The samples after the filters, if nothing were lost.
  SampleFormat samples(const StreamSource& source) const;
};

/// What all frames of an encoded stream have in common.
struct StreamShape {
  EncoderFormat encoded;
  PictureFormat format;     ///< as the backends write it, with any padding
  Size size;                ///< without the padding
  Orientation orientation;  ///< the rotation and mirroring that the file asks players to apply
  Ratio pixel_aspect;
  Scan scan = Scan::progressive;
  ColourCodes codes;
  HdrMetadata hdr;
  /// The stream holds the picture as it is shown, after the display transform, and not its values.
  bool is_displayed = false;
  bool is_linearised = false;  ///< the picture that is shown is then converted to linear light
  /// The filters run in floats and on the source's own chroma; see OutputSpec::keeps_yuv.
  bool keeps_yuv = false;
  std::optional<Rect> crop;  ///< in the first frame's upright picture; never the whole of it
  Size uncropped;            ///< the size of that picture

  /// The part of the frame's stored picture that is encoded. A frame whose size differs from the
  /// first one's is cropped in proportion.
  Rect area_of(const Frame& frame) const;
  /// Whether the crop cuts through the frame's chroma samples, so that only 4:4:4 can keep them.
  bool splits_chroma_of(const Frame& frame) const;
  /// The transform to apply to a frame's pixels so that, under the stream's orientation, they look
  /// as they would under the frame's own.
  Orientation turn_for(const Frame& frame) const;
  /// The frame's field order in the stream. Progressive if scaling or turning mixes its fields.
  Scan scan_of(const Frame& frame) const;
  /// Whether the frame's samples need only be moved, or scaled to another depth, to be encoded.
  bool takes_samples_of(const Frame& frame) const;
  /// Whether the picture would look wrong to a reader that takes it for BT.709 or sRGB.
  bool needs_colour_tags() const;

  bool operator==(const StreamShape&) const = default;
};

/// The shape of a stream that starts with this frame. docs/export.md gives the rules. Throws an
/// Error if the crop is not inside the frame.
StreamShape shape_for(const FilteredFrame& first, const StreamSource& source,
                      const Encoding& encoding);
/// The same stream in a layout that NVENC reads. Empty if NVENC cannot encode such samples.
std::optional<StreamShape> shape_for_nvenc(StreamShape shape);

}  // namespace blitlens
