#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <opencv2/core.hpp>

#include "blitlens/element_type.hpp"
#include "core/image/colour.hpp"
#include "core/media/io/ffmpeg.hpp"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace blitlens {

/// A picture that a StillFile has decoded.
struct Still {
  enum class Model : std::uint8_t { grey, rgb, yuv };

  /// The channels of these matrices, taken in order, are the model's components and then alpha.
  /// Further channels are ignored. All have one depth: CV_8U, CV_16U or CV_32F. Only chroma may be
  /// smaller than the picture.
  std::vector<cv::Mat> planes;
  Model model = Model::grey;
  bool has_alpha = false;
  int depth = 0;              ///< the significant bits of CV_16U samples, or 0 if all are
  Size subsampling{1, 1};     ///< luma samples per chroma sample
  bool is_rounded = false;    ///< the file has values that a 32-bit float cannot hold
  bool was_integers = false;  ///< the floats stand for the file's integers
  bool may_be_codes = false;  ///< and those may become 16-bit codes, if they fit
  /// The first plane's integers as the file has them, if its floats may have lost digits.
  cv::Mat integers;
  ElementType integer_type = ElementType::int32;

  ColourCodes codes;
  Range range = Range::full;
  std::vector<std::uint8_t> icc_profile;
  std::optional<AVContentLightMetadata> light_level;
  std::optional<AVMasteringDisplayMetadata> mastering_display;
  Orientation orientation;
  Ratio pixel_aspect;

  int colour_channels() const { return model == Model::grey ? 1 : 3; }
  /// The value of white, and of opaque alpha.
  double full_scale() const;

  /// Whether the floats may become 16-bit codes, and all lie from 0 to 65535.
  bool fits_codes() const;
  void convert_to_codes();

  /// Gives each channel a matrix of its own.
  void split();
  /// Divides the colours by alpha, for a file that stores their product.
  void unpremultiply();
};

/// How a file stores each sample, in this machine's byte order.
struct SampleType {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, real, boolean };

  Kind kind = Kind::unsigned_integer;
  int bytes = 1;  ///< 1, 2, 4 or 8

  /// Whether the type has values that a 32-bit float cannot hold.
  bool is_wide() const { return bytes > (kind == Kind::real ? 4 : 2); }
  /// Whether the samples are 64-bit floats, or integers that no pixel format holds.
  bool is_converted() const { return is_wide() || kind == Kind::signed_integer; }
};

/// An uninitialised matrix for a file's samples. Throws if it would exceed 4 GiB.
cv::Mat allocate_samples(Size size, int channels, SampleType type);

/// Appends samples from `allocate_samples` to the picture's planes. Unsigned integers of 8 or 16
/// bits stay as they are, and all other types become 32-bit floats of the same value.
void add_samples(Still& still, const cv::Mat& samples, SampleType type);

}  // namespace blitlens
