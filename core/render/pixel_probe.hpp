#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/gl/texture.hpp"
#include "core/image/channel_statistics.hpp"
#include "core/render/frame_metadata.hpp"

namespace blitlens {

/// The values of one pixel: as decoded, after conversion to RGBA, and after the filters.
struct PixelReading {
  struct Code {
    char component = 'Y';
    double value = 0;

    bool operator==(const Code&) const = default;
  };
  struct Mask {
    double value = 0;
    std::string integer;  ///< as PixelReading::integer
    std::string name;     ///< the text of the value's label, if it has one
  };
  /// R, G, B and alpha as the source's own values: whole codes at its depth, or floats as they are.
  using Values = std::array<double, 4>;

  FrameNumber frame = 0;
  Point upright;  ///< the position after rotation and mirroring
  Point stored;   ///< the position in the frame as it is stored
  /// The source's samples, unconverted. Chroma comes from the sample that covers the pixel.
  std::vector<Code> codes;
  /// If the source has WideIntegers, all the digits of its sample, which the floats may have lost.
  std::string integer;
  std::optional<Mask> mask;  ///< empty if the frame has no mask, or if it is 0 here
  Values before{};           ///< before the filters
  Values after{};            ///< after the filters
  WorkingFormat before_format;
  WorkingFormat after_format;
  bool is_filtered = false;
  /// The pixel of Frame::reference that is drawn at this pixel's centre, by that picture's own
  /// numbers, coordinates and formats. Null if the frame has no reference.
  std::shared_ptr<const PixelReading> reference;
};

/// The statistics of a rectangle, after the filters.
struct RegionReading {
  FrameNumber frame = 0;
  Rect upright;  ///< the part of the rectangle that is inside the upright picture
  std::vector<ChannelStatistics> channels;  ///< one for a grey format, or else R, G, B and alpha
  WorkingFormat format;
  bool is_filtered = false;
  /// The same part of Frame::reference, in that picture's own coordinates. Null if there is none.
  std::shared_ptr<const RegionReading> reference;
};

/// A pixel's values as fractions of full scale.
std::array<double, 4> signal_of(PixelReading::Values values, const WorkingFormat& format);
/// A pixel's luminance in nits. Empty unless the picture is PQ or HLG.
std::optional<double> nits_of(const PixelReading::Values& values, const WorkingFormat& format);
/// The same for a grey at a fraction of full scale.
std::optional<double> grey_nits(double signal, const WorkingFormat& format);

/// Reads a pixel from a source frame and from the texture that was rendered from it, and blocks
/// until done. Empty outside the picture. Only the few samples around the pixel are downloaded. If
/// the frame was filtered, the CPU converts them to give `before`.
std::optional<PixelReading> read_pixel(Point upright, const Frame& frame,
                                       const gl::Texture& texture, const FrameMetadata& metadata,
                                       Backends& backends);
/// Downloads a rectangle of a rendered texture and measures it, and blocks until done. Empty if the
/// rectangle is wholly outside the picture.
std::optional<RegionReading> read_region(const Rect& upright, const gl::Texture& texture,
                                         const FrameMetadata& metadata);

}  // namespace blitlens
