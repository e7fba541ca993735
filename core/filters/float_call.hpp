#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "core/filters/conversion.hpp"
#include "core/filters/display_transform.hpp"
#include "core/filters/kernels/float/parameters.h"
#include "core/filters/operations.hpp"
#include "core/filters/resampling.hpp"
#include "core/image/view.hpp"

// Prepares calls of the kernels in kernels/float/, which are the same on every backend.
namespace blitlens {

/// A launch of a float kernel, apart from the addresses of its images.
struct FloatCall {
  kernels::FloatKernel kernel = kernels::per_pixel_kernel;
  kernels::FloatArguments arguments{};
  Size items;   ///< the pixels or chroma samples that the kernel writes
  Size groups;  ///< a GPU's work-groups
  /// Constants that the kernel reads. A device's copy is kept for as long as `table_owner` lives.
  std::span<const std::byte> table;
  std::shared_ptr<const void> table_owner;
  Cores cores = Cores::all;  ///< for an analysis on the CPU
};

kernels::Storage storage_of(const PixelFormat& pixel);
kernels::PlaneLayout plane_layout(const PictureFormat& format, const LinearMap& map);

/// Describes a working image, or one plane of a picture, to a filter.
struct FloatImage {
  kernels::Storage storage{};
  Size size;
  kernels::Clipping clipping = kernels::unclipped;

  /// `returns_to_yuv` selects kernels::keeping_yuv.
  static FloatImage of(const PixelFormat& pixel, Size size, bool returns_to_yuv = false);
  /// Describes one plane of a YUV picture. A plane of interleaved U and V has two channels.
  static FloatImage of_plane(const PictureFormat& format, int plane);
};

namespace float_call {

/// Converts `source` to a working image, and applies per-pixel filters.
FloatCall convert(const PictureFormat& source, const FloatImage& target,
                  const ops::PointOp& filters, bool history_valid);
/// Applies a built-in filter other than pixelate, which takes several calls.
FloatCall filter(const Operation& operation, const FloatImage& image, bool history_valid);
/// Copies to another packed or grey format, through the display transform if there is one.
FloatCall copy(const FloatImage& source, const kernels::Storage& target,
               const DisplayTable& display = nullptr);
FloatCall resample(const Resampling& resampling, const FloatImage& source, Size target);
/// Writes the mean of each block to a float image of the call's `items`, with the source's
/// channels. The blocks must be one pixel wide or high.
FloatCall average(const FloatImage& source, const kernels::Blocks& blocks);
/// Fills each block of the target with one pixel of `means`.
FloatCall enlarge(const FloatImage& means, const kernels::Blocks& blocks, const FloatImage& target);
/// Writes a planar picture, of the source's size or larger. With `area`, it writes only the samples
/// that cover a pixel of that rectangle.
FloatCall to_planes(const FloatImage& source, const PictureFormat& target,
                    const std::optional<Rect>& area = {});
/// Applies per-pixel filters, other than `difference`, to YUV planes in place.
FloatCall filter_in_planes(const ops::PointOp& filters, const PictureFormat& picture);
/// Blurs one plane of a picture. `is_halved` is for chroma of half the resolution in both
/// directions.
FloatCall blur_plane(const ops::LineWeights& weights, const FloatImage& plane, bool is_halved);
/// Completes one field of one plane of `format`.
FloatCall deinterlace(const PictureFormat& format, int plane, const kernels::FieldChoice& field);
/// The start of an analysis's call, with one work-item for each of `items`.
FloatCall analyse(kernels::FloatKernel kernel, const FloatImage& source, Size items);

}  // namespace float_call

/// Whether this is the histogram of two RGBA8 images, for which each backend has a faster kernel.
/// The RGBA8 kernel writes only Measurements::bins, with the differences in the fourth set of bins.
bool is_rgba8_histogram(const FloatCall& call);

}  // namespace blitlens
