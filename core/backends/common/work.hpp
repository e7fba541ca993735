#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "blitlens/display.hpp"
#include "core/backends/common/pass.hpp"
#include "core/image/analysis.hpp"
#include "core/image/frame.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// What an Executor does with one frame.
struct Work {
  std::span<const Pass> passes;  ///< from `passes_for`; empty to convert only
  /// To run beside the passes. For the histogram, `passes` must have been made with
  /// ConversionFusion::separate.
  AnalysisSet analyses;
  /// Whether the backend's history image holds the previous frame, for a temporal filter.
  bool history_valid = false;
  FrameNumber frame_number = 0;  ///< the `frame` argument of users' kernels
  /// What the levels of the histogram and the waveforms span, as fractions of full scale. RGBA8
  /// always has one bin for each level.
  ValueRange analysed_range;
  Cores analysis_cores = Cores::all;  ///< on the CPU backend
  /// Set by the executor for OutputSpec::keeps_yuv and Precision::floats_with_repeated_chroma. The
  /// passes then run in unclipped floats.
  bool returns_to_yuv = false;
  bool runs_in_floats = false;  ///< set by the executor, as OutputSpec::precision asks
  Orientation orientation;      ///< the frame's, since regions are given in the upright picture
  /// Set by the executor if the source is only a part of the stored picture: where the whole
  /// picture lies, in the source's coordinates.
  std::optional<Rect> whole_picture;

  /// Maps a rectangle of the upright picture to a source of this size, without clipping it.
  Rect in_source(const Rect& upright, Size source) const;
  /// The pixels of the source that a pass with a region changes. Empty if there are none.
  std::optional<Rect> area_of(const Pass& pass, Size source) const;
  /// If every filter has a region, the part of the source that they need. Otherwise empty.
  std::optional<Rect> window_of_regions(Size source) const;

  bool has_user_kernel() const;
  /// Whether the passes can run as OutputSpec::keeps_yuv asks, with chroma repeated and not
  /// interpolated. Repeated chroma gives false edges in Sobel and stencil filters, and mixes the
  /// two fields of interlaced 4:2:0. An RGBA8 kernel would lose the lower bits.
  bool can_keep_yuv(const PictureFormat& source) const;
  /// The format after the first pass.
  WorkingFormat working_format(const PictureFormat& source) const;
  /// The format after the last pass. It differs only if a user's kernel without a region declares
  /// other pixels.
  WorkingFormat result_format(const PictureFormat& source) const;
};

/// The part of a source that an operation has to run on, for `area` to come out as it does when the
/// operation runs on all of the source.
Rect window_for(const Operation& operation, const Rect& area, Size source);

/// The format in which a user's kernel gets an image, and in which the chain goes on. HDR and
/// linear light reach an RGBA8 kernel as they would be shown.
WorkingFormat format_for_kernel(WorkingFormat input, const ops::UserKernel& kernel);

/// The format in which a picture passes from the source to an OutputSpec's target.
enum class Precision : std::uint8_t {
  working_format,
  floats,  ///< nothing is rounded or clipped before the target
  /// For YUV to YUV of the same subsampling. Chroma is not interpolated either, so each sample
  /// stays apart from its neighbours.
  floats_with_repeated_chroma,
};

/// A target in plain memory. The filtered picture is rotated or mirrored by `turn`, scaled to
/// `size`, and written in the target's format.
struct OutputSpec {
  Orientation turn;
  Size size;
  /// Packed or grey pixels of exactly `size`, or planes of at least `size`.
  AnyPicture target;
  /// Set if the target may overlap the source at a different position. Not needed if the target is
  /// exactly the source.
  bool overlaps_source = false;
  /// If set, the target gets the picture as it would be shown, in sRGB. Otherwise it gets the
  /// values themselves, scaled to its depth.
  std::optional<DisplaySettings> display;
  /// Set if source and target are YUV of the same format, size and colour, and are either the same
  /// memory or do not overlap. Samples that the filters do not change then stay exactly as they
  /// were, if Work::can_keep_yuv. If every filter has a region, the samples outside always do, and
  /// the picture may also be grey.
  bool keeps_yuv = false;
  /// The part of the filtered picture that is turned and scaled, in stored coordinates. It must be
  /// inside the picture, and cannot be combined with `keeps_yuv`.
  std::optional<Rect> crop;
  Precision precision = Precision::working_format;
};

/// A texture that the caller has mapped, and that has the source's size.
struct MappedTexture {
  std::uintptr_t handle = 0;               ///< a cudaSurfaceObject_t, or the cl_mem of an image
  PixelFormat pixel;                       ///< grey or RGBA, of any depth
  std::optional<DisplaySettings> display;  ///< as in OutputSpec
};

using AnyTarget = std::variant<OutputSpec, MappedTexture>;

}  // namespace blitlens
