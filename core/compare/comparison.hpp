#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/compare/pairing.hpp"

namespace blitlens {

/// PSNR in decibels and SSIM, as FFmpeg's filters define them. The PSNR of equal samples is
/// infinite. The SSIM of a plane that is too small for one window of 8x8 is NaN.
struct Quality {
  double psnr = 0;
  double ssim = 0;
};

/// How one frame of a pair is stored in its file.
struct CodedFrame {
  FrameNumber number = 0;
  std::int32_t bytes = 0;   ///< the size of its packet; 0 for raw frames and image sequences
  char picture_type = '?';  ///< I, P, B and so on
  Integrity integrity = Integrity::intact;
};

/// The figures for one pair of frames.
struct FrameQuality {
  CodedFrame a;
  CodedFrame b;
  std::array<Quality, max_planes> planes{};  ///< in the order of ComparisonResult::planes
  Quality average;                           ///< of the planes, weighted by their sizes
};

/// The offset in use, and where it came from. Pairing says what it means.
struct OffsetEstimate {
  enum class Basis : std::uint8_t {
    given,      ///< by the user
    found,      ///< from the pictures
    uncertain,  ///< the pictures do not settle it, so it is 0
  };

  FrameNumber frames = 0;
  Basis basis = Basis::given;

  bool operator==(const OffsetEstimate&) const = default;
};

/// Everything that is known so far about how two videos compare.
struct ComparisonResult {
  enum class Stage : std::uint8_t {
    opening,   ///< the files are being opened and indexed
    aligning,  ///< the offset is being looked for
    measuring,
    finished,
    failed,  ///< see `failure`; the figures so far are right
  };

  Stage stage = Stage::opening;
  std::string failure;

  // These two are set from Stage::measuring on.
  std::optional<OffsetEstimate> offset;
  Pairing pairing;

  /// One letter for each plane that is measured: "yuv", "rgb" or "y", and "a" if both have alpha.
  /// They are those of the first frames, and a later pair that lacks one has NaN for it. Empty
  /// during Stage::opening.
  std::string planes;
  std::vector<std::string> conversions;  ///< from `conversions_between`, for all pairs so far
  std::vector<std::string> warnings;     ///< about damage, and about falling back to other means
  std::string backend;                   ///< the BackendInfo::id of the backend that measures
  std::string decoders;                  ///< such as "NVDEC", or "A: NVDEC, B: software (why)"

  /// The pairs measured so far, in the order in which they were finished, which is not that of
  /// their numbers. It only grows, until the offset is changed.
  std::vector<FrameQuality> frames;
  /// Over all of `frames`. As in FFmpeg, the PSNR is that of the mean squared error.
  std::array<Quality, max_planes> overall_planes{};
  Quality overall;

  bool has_ended() const { return stage == Stage::finished || stage == Stage::failed; }
  /// How many pairs there will be. 0 before Stage::measuring.
  FrameNumber total() const;
  /// A's numbers of up to `count` measured frames, the lowest PSNR first. Identical frames come
  /// last, and frames that are equally bad in the order of their numbers.
  std::vector<FrameNumber> worst_frames(std::size_t count) const;
};

}  // namespace blitlens
