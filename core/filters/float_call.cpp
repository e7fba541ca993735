#include "core/filters/float_call.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "core/base/error.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens {
namespace {

constexpr Size item_group{kernels::group_width, kernels::group_height};

FloatCall call_on(kernels::FloatKernel kernel, const FloatImage& image) {
  return {kernel,
          {.width = image.size.width,
           .height = image.size.height,
           .source = image.storage,
           .other = image.storage,
           .target = image.storage,
           .clipping = image.clipping},
          image.size,
          kernels::groups_for(image.size, item_group)};
}

void set_items(FloatCall& call, Size items) {
  call.items = items;
  call.groups = kernels::groups_for(items, item_group);
}

FloatCall with_steps(FloatCall call, const ops::PointOp& filters, bool history_valid) {
  call.arguments.step_count = static_cast<int>(filters.float_steps().size());
  call.arguments.history_valid = history_valid ? 1 : 0;
  call.table = std::as_bytes(filters.float_steps());
  call.table_owner = filters.shared_float_steps();
  return call;
}

FloatCall window_call(kernels::FloatKernel kernel, const FloatImage& image, int radius) {
  FloatCall call = call_on(kernel, image);
  call.arguments.radius = radius;
  const int useful = (kernels::window_samples / image.storage.channels) - (2 * radius);
  call.groups = kernels::groups_for(
      image.size, {useful / kernels::run_length * kernels::run_length, kernels::run_length});
  return call;
}

/// Makes the call for each kind of operation.
struct FilterCall {
  FloatImage image;
  bool history_valid;

  FloatCall blur(const ops::LineWeights& weights) const {
    FloatCall call = float_call::blur_plane(weights, image, false);
    if (const int radius = call.arguments.radius; radius == 1 || radius == 2) {
      call.kernel = radius == 1 ? kernels::blur_3_kernel : kernels::blur_5_kernel;
      call.groups = kernels::groups_for(
          image.size, {kernels::group_items, NARROW_ROWS(radius, image.storage.channels)});
    }
    return call;
  }

  static FloatCall with_strength(FloatCall call, float strength) {
    call.arguments.strength = strength;
    return call;
  }

  FloatCall operator()(const ops::PointOp& filters) const {
    return with_steps(call_on(kernels::per_pixel_kernel, image), filters, history_valid);
  }
  FloatCall operator()(const ops::Gaussian& gaussian) const { return blur(gaussian.weights); }
  FloatCall operator()(const ops::Box& box) const { return blur(box.weights); }
  FloatCall operator()(const ops::Sharpen& sharpen) const {
    return with_strength(call_on(kernels::sharpen_kernel, image), sharpen.amount);
  }
  FloatCall operator()(const ops::Sobel& sobel) const {
    return with_strength(call_on(kernels::sobel_kernel, image), sobel.gain);
  }
  FloatCall operator()(const ops::Morphology& morphology) const {
    return with_strength(window_call(kernels::extremum_kernel, image, morphology.size / 2),
                         morphology.erodes ? -1 : 1);
  }
  FloatCall operator()(const ops::Median& median) const {
    FloatCall call =
        call_on(median.size == 3 ? kernels::median_3_kernel : kernels::median_5_kernel, image);
    call.arguments.radius = median.size / 2;
    call.groups = kernels::groups_for(image.size,
                                      {item_group.width, item_group.height * kernels::median_rows});
    return call;
  }
  FloatCall operator()(const ops::Bilateral& bilateral) const {
    FloatCall call = call_on(kernels::bilateral_kernel, image);
    call.arguments.bilateral = bilateral.constants();
    return call;
  }
  FloatCall operator()(const ops::StencilKernel& stencil) const {
    FloatCall call = call_on(kernels::stencil_kernel, image);
    call.arguments.stencil = stencil.number;
    call.arguments.values = stencil.values;
    return call;
  }
  FloatCall operator()(const ops::Pixelate& /*pixelate*/) const {
    throw Error("pixelate is not a single kernel");
  }
  FloatCall operator()(const ops::UserKernel& /*kernel*/) const {
    throw Error("a user's kernel is not a built-in filter");
  }
};

/// YUV that returns to its planes is filtered as L'M'S', and needs no further step.
kernels::Ictcp ictcp_of(const PictureFormat& planes, const FloatImage& image) {
  if (planes.colour.matrix != Matrix::ictcp || !planes.pixel.has_chroma() ||
      planes.colour.isolated || image.clipping == kernels::keeping_yuv) {
    return kernels::not_ictcp;
  }
  return planes.colour.transfer == Transfer::hlg ? kernels::ictcp_of_hlg : kernels::ictcp_of_pq;
}

/// With centred chroma, each sample is the plain mean of its block. That undoes repeating it.
PictureFormat with_block_chroma(PictureFormat format) {
  format.colour.siting = Siting::centre;
  format.colour.has_field_chroma = false;
  return format;
}

}  // namespace

kernels::Storage storage_of(const PixelFormat& pixel) {
  kernels::Sample sample = pixel.sample_bytes() == 1 ? kernels::unorm8 : kernels::unorm16;
  if (pixel.is_float) {
    sample = pixel.depth == 16 ? kernels::half_float : kernels::single_float;
  }
  return {sample, std::max(pixel.packed_channels(), 1), pixel.is_blue_first() ? 1 : 0, pixel.shift};
}

kernels::PlaneLayout plane_layout(const PictureFormat& format, const LinearMap& map) {
  const PixelFormat& pixel = format.pixel;
  kernels::PlaneKind kind = kernels::yuv_planes;
  if (pixel.is_packed()) {
    kind = kernels::packed_pixels;
  } else if (pixel.layout == Layout::gbr) {
    kind = kernels::gbr_planes;
  } else if (pixel.layout == Layout::grey && (!format.colour.isolated || pixel.is_float)) {
    kind = kernels::grey_plane;
  }
  return {.kind = kind,
          .storage = storage_of(pixel),
          .has_alpha = pixel.has_alpha_plane ? 1 : 0,
          .scale = static_cast<float>(map.scale),
          .lift = static_cast<float>(map.lift)};
}

FloatImage FloatImage::of(const PixelFormat& pixel, Size size, bool returns_to_yuv) {
  const kernels::Clipping own = pixel.is_float ? kernels::unclipped : kernels::to_16_bits;
  return {storage_of(pixel), size, returns_to_yuv ? kernels::keeping_yuv : own};
}

FloatImage FloatImage::of_plane(const PictureFormat& format, int plane) {
  FloatImage image{storage_of(format.pixel), format.plane_size(plane)};
  image.storage.channels = format.pixel.layout == Layout::semi_planar && plane == 1 ? 2 : 1;
  return image;
}

FloatCall float_call::convert(const PictureFormat& source, const FloatImage& target,
                              const ops::PointOp& filters, bool history_valid) {
  FloatCall call = with_steps(call_on(kernels::converting_kernel, target), filters, history_valid);
  kernels::FloatArguments& arguments = call.arguments;
  arguments.planes = plane_layout(source, map_from_samples(source));
  arguments.to_rgb = conversion_for(source);
  arguments.planes.ictcp = ictcp_of(source, target);
  return call;
}

FloatCall float_call::filter(const Operation& operation, const FloatImage& image,
                             bool history_valid) {
  return std::visit(FilterCall{image, history_valid}, operation);
}

FloatCall float_call::copy(const FloatImage& source, const kernels::Storage& target,
                           const DisplayTable& display) {
  FloatCall call = call_on(display ? kernels::display_kernel : kernels::per_pixel_kernel, source);
  call.arguments.target = target;
  if (display) {
    call.table = std::as_bytes(std::span(*display));
    call.table_owner = display;
  }
  return call;
}

FloatCall float_call::resample(const Resampling& resampling, const FloatImage& source,
                               Size target) {
  FloatCall call = call_on(kernels::resampling_kernel, source);
  call.arguments.taps = resampling.layout();
  call.arguments.resampled_width = target.width;
  call.table = std::as_bytes(resampling.taps());
  call.table_owner = resampling.shared_taps();
  set_items(call, target);
  return call;
}

FloatCall float_call::average(const FloatImage& source, const kernels::Blocks& blocks) {
  FloatCall call = call_on(kernels::averaging_kernel, source);
  call.arguments.blocks = blocks;
  call.arguments.target.sample = kernels::single_float;
  set_items(call, {divide_up(blocks.left + source.size.width, blocks.width),
                   divide_up(blocks.top + source.size.height, blocks.height)});
  return call;
}

FloatCall float_call::enlarge(const FloatImage& means, const kernels::Blocks& blocks,
                              const FloatImage& target) {
  FloatCall call = call_on(kernels::enlarging_kernel, means);
  call.arguments.blocks = blocks;
  call.arguments.target = target.storage;
  set_items(call, target.size);
  return call;
}

FloatCall float_call::to_planes(const FloatImage& source, const PictureFormat& target,
                                const std::optional<Rect>& area) {
  const bool keeps_yuv = source.clipping == kernels::keeping_yuv;
  FloatCall call = call_on(kernels::to_planes_kernel, source);
  call.arguments.planes = plane_layout(target, map_to_codes(target));
  call.arguments.planes.ictcp = ictcp_of(target, source);
  call.arguments.to_yuv =
      yuv_conversion_for(source.size, keeps_yuv ? with_block_chroma(target) : target);
  const auto [left, top, size] = area.value_or(Rect{.size = target.size});
  call.arguments.written = {left, top, left + size.width, top + size.height};
  set_items(call, target.chroma_size());
  return call;
}

FloatCall float_call::filter_in_planes(const ops::PointOp& filters, const PictureFormat& picture) {
  FloatCall call =
      with_steps(to_planes(FloatImage::of(rgba32f, picture.size, true), picture), filters, false);
  call.kernel = kernels::in_planes_kernel;
  call.arguments.to_rgb = conversion_for(picture);
  return call;
}

FloatCall float_call::blur_plane(const ops::LineWeights& weights, const FloatImage& plane,
                                 bool is_halved) {
  const std::shared_ptr<const std::vector<float>>& taps =
      is_halved ? weights.halved : weights.whole;
  FloatCall call =
      window_call(kernels::weighting_kernel, plane, static_cast<int>(taps->size() / 2));
  call.table = std::as_bytes(std::span(*taps));
  call.table_owner = taps;
  return call;
}

FloatCall float_call::deinterlace(const PictureFormat& format, int plane,
                                  const kernels::FieldChoice& field) {
  // Only the samples of one column are combined, so interleaved channels count as columns.
  const auto [row_bytes, rows] = format.extent(plane);
  const kernels::Storage stored = storage_of(format.pixel);
  FloatCall call = call_on(
      kernels::deinterlacing_kernel,
      {{stored.sample, 1, 0, stored.shift},
       {static_cast<int>(row_bytes) / format.pixel.sample_bytes(), static_cast<int>(rows)}});
  call.arguments.field = field;
  call.arguments.highest_code = std::ldexp(1.0F, format.pixel.depth) - 1;
  return call;
}

FloatCall float_call::analyse(kernels::FloatKernel kernel, const FloatImage& source, Size items) {
  FloatCall call = call_on(kernel, source);
  set_items(call, items);
  return call;
}

bool is_rgba8_histogram(const FloatCall& call) {
  return call.kernel == kernels::measuring_kernel &&
         call.arguments.source.sample == kernels::unorm8 &&
         call.arguments.other.sample == kernels::unorm8;
}

}  // namespace blitlens
