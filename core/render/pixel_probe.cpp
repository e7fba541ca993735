#include "core/render/pixel_probe.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/backends/cpu/services.hpp"
#include "core/filters/transfer_functions.hpp"
#include "core/image/annotation_colours.hpp"
#include "core/image/annotations.hpp"
#include "core/image/mat.hpp"
#include "core/image/region.hpp"
#include "core/image/scaling.hpp"
#include "core/image/value_range.hpp"
#include "core/process/backend_table.hpp"

namespace blitlens {
namespace {

/// The area needed to convert one pixel: the block covered by its chroma sample, and the
/// neighbouring blocks that chroma interpolation reads. A block has the rows of both fields.
Rect blocks_around(Point pixel, const PictureFormat& format) {
  const int across = format.pixel.subsampling.width;
  const int down = format.pixel.subsampling.height * (format.has_field_chroma() ? 2 : 1);
  const int left = std::max((pixel.x / across) - 1, 0) * across;
  const int top = std::max((pixel.y / down) - 1, 0) * down;
  return {left,
          top,
          {std::min(3 * across, format.size.width - left),
           std::min(3 * down, format.size.height - top)}};
}

Frame region_on_host(const Frame& frame, const Rect& area, Backends& backends) {
  const Frame part{std::visit([&](const auto& picture) { return AnyPicture(picture.region(area)); },
                              frame.picture)};
  return pageable_copy(on_host(part, backends));  // the next download reuses the memory
}

/// The samples in `area` that the conversion reads, which are the deinterlacer's if it is on.
Frame samples_in(const Rect& area, const Frame& frame, Backends& backends) {
  if (frame.deinterlace == Deinterlace::off) {
    return region_on_host(frame, area, backends);
  }
  // The deinterlacer reads four rows of each plane in both directions, and needs their parity.
  const int reach = 4 * frame.format().pixel.subsampling.height;
  const int top = std::max((area.y / reach) - 1, 0) * reach;
  const int bottom = std::min(area.y + area.size.height + reach, frame.format().size.height);
  const Rect columns{area.x, top, {area.size.width, bottom - top}};
  Frame part = frame;
  for (std::shared_ptr<const Frame>* neighbour : {&part.previous, &part.next}) {
    *neighbour = *neighbour && (*neighbour)->has_layout_of(frame)
                     ? std::make_shared<Frame>(region_on_host(**neighbour, columns, backends))
                     : nullptr;
  }
  const Frame own = region_on_host(frame, columns, backends);
  part.picture = own.picture;
  return region_on_host(cpu::deinterlace(part), {0, area.y - top, area.size}, backends);
}

/// Each channel of one element of an image of any type.
std::vector<double> channels_at(Point position, const cv::Mat& image) {
  std::vector<double> channels;
  image(cv::Rect(position.x, position.y, 1, 1)).reshape(1).convertTo(channels, CV_64F);
  return channels;
}

Point chroma_position(Point pixel, const PictureFormat& format) {
  const auto [across, down] = format.pixel.subsampling;
  if (!format.has_field_chroma()) {
    return {pixel.x / across, pixel.y / down};
  }
  const int row = (pixel.y / 4 * 2) + (pixel.y % 2);
  return {pixel.x / across, row < format.chroma_size().height ? row : row - 2};
}

std::vector<PixelReading::Code> codes_at(Point pixel, const HostPicture& picture) {
  const PixelFormat& format = picture.format.pixel;
  std::vector<PixelReading::Code> codes;
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const bool is_chroma = plane != 0 && plane != alpha_plane;
    const std::vector<double> samples = channels_at(
        is_chroma ? chroma_position(pixel, picture.format) : pixel, as_mat(picture, plane));
    for (std::size_t index = 0; const char component : plane_name(format, plane)) {
      const double stored = samples.at(index++);
      codes.push_back(
          {component, format.is_float ? stored : std::floor(stored / (1 << format.shift))});
    }
  }
  if (format.layout == Layout::gbr) {
    std::rotate(codes.begin(), codes.begin() + 2, codes.begin() + 3);  // to R, G, B
  } else if (format.is_blue_first()) {
    std::swap(codes[0], codes[2]);
  }
  return codes;
}

PixelReading::Values values_at(Point pixel, const cv::Mat& image, const WorkingFormat& format) {
  std::vector<double> channels = channels_at(pixel, image);
  for (double& channel : channels) {
    channel = source_value(channel, format);
  }
  if (channels.size() == 1) {
    return {channels[0], channels[0], channels[0], format.full_scale};
  }
  return {channels[0], channels[1], channels[2], channels[3]};
}

/// The integer at a pixel, in decimal. Empty if there are no integers.
std::string integer_at(Point pixel, const std::optional<WideIntegers>& integers,
                       Backends& backends) {
  if (!integers) {
    return {};
  }
  const Frame element = region_on_host(integers->elements, {pixel.x, pixel.y, {1, 1}}, backends);
  return with_wide_integer(integers->type, [&](auto value) {
    std::memcpy(&value, std::get<HostPicture>(element.picture).planes[0].start, sizeof value);
    return std::to_string(value);
  });
}

/// The mask is stretched over a picture of `size`, to which `pixel` belongs.
std::optional<PixelReading::Mask> mask_at(Point pixel, Size size,
                                          const FrameAnnotations& annotations, Backends& backends) {
  if (!annotations.mask) {
    return std::nullopt;
  }
  const Point texel = scaled_pixel(pixel, size, annotations.mask->format().size);
  const Frame sample = region_on_host(*annotations.mask, {texel.x, texel.y, {1, 1}}, backends);
  const double value = codes_at({}, std::get<HostPicture>(sample.picture)).front().value;
  if (value == 0) {
    return std::nullopt;
  }
  const double number = annotations.mask_kind == MaskKind::soft ? 1 : std::nearbyint(value);
  const Label* label = number >= 1 && number < count_mask_labels(annotations)
                           ? mask_label(annotations, static_cast<int>(number))
                           : nullptr;
  return PixelReading::Mask{value, integer_at(texel, annotations.mask_integers, backends),
                            label != nullptr ? label->text : ""};
}

}  // namespace

std::array<double, 4> signal_of(PixelReading::Values values, const WorkingFormat& format) {
  for (double& value : values) {
    value /= format.full_scale;
  }
  return values;
}

std::optional<double> nits_of(const PixelReading::Values& values, const WorkingFormat& format) {
  const auto [red, green, blue, alpha] = signal_of(values, format);
  return luminance_nits({red, green, blue}, format.colour);
}

std::optional<double> grey_nits(double signal, const WorkingFormat& format) {
  return luminance_nits({signal, signal, signal}, format.colour);
}

std::optional<PixelReading> read_pixel(Point upright, const Frame& frame,
                                       const gl::Texture& texture, const FrameMetadata& metadata,
                                       Backends& backends) {
  const Orientation orientation = frame.presentation.orientation;
  const Size size = frame.format().size;
  if (!Rect{.size = orientation.upright(size)}.contains(upright)) {
    return std::nullopt;
  }
  const Point stored = orientation.stored_point(upright, size);
  const Rect area = blocks_around(stored, frame.format());
  const Point within{stored.x - area.x, stored.y - area.y};
  const Frame around = samples_in(area, frame, backends);
  const auto& samples = std::get<HostPicture>(around.picture);
  const PixelReading::Values after =
      values_at({}, texture.read_values({stored.x, stored.y, {1, 1}}), metadata.result);
  PixelReading reading{
      .frame = frame.presentation.number,
      .upright = upright,
      .stored = stored,
      .codes = codes_at(within, samples),
      // The backend's own result is better where it applies, since the CPU may round differently.
      .before = metadata.is_filtered ? values_at(within, cpu::process(samples), metadata.unfiltered)
                                     : after,
      .after = after,
      .before_format = metadata.unfiltered,
      .after_format = metadata.result,
      .is_filtered = metadata.is_filtered};
  if (frame.annotations) {
    reading.integer = integer_at(stored, frame.annotations->picture_integers, backends);
    reading.mask = mask_at(stored, size, *frame.annotations, backends);
  }
  return reading;
}

std::optional<RegionReading> read_region(const Rect& upright, const gl::Texture& texture,
                                         const FrameMetadata& metadata) {
  const std::optional<Rect> inside = clipped(upright, metadata.upright_size());
  if (!inside) {
    return std::nullopt;
  }
  const Rect stored = stored_rect(*inside, metadata.presentation.orientation, texture.size());
  return RegionReading{.frame = metadata.presentation.number,
                       .upright = *inside,
                       .channels = channel_statistics(texture.read_values(stored), metadata.result),
                       .format = metadata.result,
                       .is_filtered = metadata.is_filtered};
}

}  // namespace blitlens
