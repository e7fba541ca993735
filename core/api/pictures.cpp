#include "core/api/pictures.hpp"

#include <array>
#include <cmath>

#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/api/reader_mark.hpp"
#include "core/media/io/input.hpp"

namespace blitlens::api {
namespace {

/// Indexed by the number of clockwise quarter turns.
constexpr std::array<Orientation, 4> turns{{{},
                                            {.transpose = true, .flip_x = true},
                                            {.flip_x = true, .flip_y = true},
                                            {.transpose = true, .flip_y = true}}};

/// `colour` with the tags that apply to every kind of picture.
Colour with_signal_of(const ColourTags& tags, Colour colour) {
  if (tags.peak_nits < 1 || tags.peak_nits > 10000) {
    reject("a peak is from 1 to 10000 nits, not {}", tags.peak_nits);
  }
  colour.transfer = tags.transfer;
  colour.primaries = tags.primaries;
  colour.peak_nits = tags.peak_nits;
  return colour;
}

template <class View>
PictureFormat format_of_planes(const YuvPlanes<View>& yuv) {
  PixelFormat pixel{yuv.is_planar() ? Layout::planar : Layout::semi_planar, {2, 2}, yuv.depth()};
  pixel.shift = yuv.is_planar() ? 0 : (8 * pixel.sample_bytes()) - pixel.depth;
  const ColourTags& tags = yuv.colour();
  return {pixel, size_of(yuv.size()), with_signal_of(tags, {tags.matrix, tags.range, tags.siting})};
}

template <class View>
PictureFormat format_of_image(const Surface<View>& surface, ChannelOrder four_channels) {
  const auto& image = std::get<View>(surface.pixels());
  checked_row_bytes(image.size(), image.type());
  const Colour* mark = nullptr;
  if constexpr (!std::is_same_v<View, opencl::View>) {
    mark = reader_mark_of(image);
  }
  ChannelOrder default_order = ChannelOrder::bgr;
  if (CV_MAT_CN(image.type()) == 4) {
    default_order = mark != nullptr ? ChannelOrder::rgb : four_channels;
  }
  const std::optional<PixelFormat> pixel =
      pixel_format_of(image.type(), surface.order().value_or(default_order));
  if (!pixel) {
    reject("an image is {}, and this is {}", image_types, describe(image.size(), image.type()));
  }
  const Colour colour = mark != nullptr ? *mark : Colour{.range = Range::full};
  const std::optional<ColourTags>& tags = surface.colour();
  return {*pixel, size_of(image.size()), tags ? with_signal_of(*tags, colour) : colour};
}

/// `plane_of(view)` checks a view and gives its address.
template <class Address, class View>
Picture<Address> picture_with(const Surface<View>& surface, ChannelOrder four_channels,
                              const auto& plane_of) {
  const auto* yuv = std::get_if<YuvPlanes<View>>(&surface.pixels());
  if (yuv == nullptr) {
    const Plane<Address> plane = plane_of(std::get<View>(surface.pixels()));
    return {format_of_image(surface, four_channels), {plane}};
  }
  if (yuv->is_planar()) {
    return {format_of_planes(*yuv), {plane_of(yuv->y()), plane_of(yuv->u()), plane_of(yuv->v())}};
  }
  return {format_of_planes(*yuv), {plane_of(yuv->y()), plane_of(yuv->uv())}};
}

/// The bytes that a kernel loads or stores at once.
std::size_t access_bytes(const PixelFormat& pixel, Memory memory) {
  const bool is_half = pixel.is_float && pixel.depth == 16;
  const bool takes_whole_pixels =
      pixel.packed_channels() == 4 && (pixel.depth == 8 || (!is_on_host(memory) && !is_half));
  return static_cast<std::size_t>(pixel.sample_bytes()) * (takes_whole_pixels ? 4 : 1);
}

std::uintptr_t as_number(HostAddress address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

std::uintptr_t as_number(CudaAddress address) {
  return as_number(address.pointer);
}

std::uintptr_t as_number(const OpenClAddress& address) {
  return address.offset;
}

}  // namespace

std::optional<PixelFormat> pixel_format_of(int type, ChannelOrder order) {
  const int depth = CV_MAT_DEPTH(type);
  const int channels = CV_MAT_CN(type);
  const bool is_float = depth == CV_16F || depth == CV_32F;
  if (type != CV_MAT_TYPE(type) || (depth != CV_8U && depth != CV_16U && !is_float) ||
      channels == 2 || channels > 4) {
    return std::nullopt;
  }
  const bool is_bgr = order == ChannelOrder::bgr;
  Layout layout = Layout::grey;
  if (channels == 3) {
    layout = is_bgr ? Layout::bgr : Layout::rgb;
  } else if (channels == 4) {
    layout = is_bgr ? Layout::bgra : Layout::rgba;
  }
  return PixelFormat{.layout = layout, .depth = 8 * CV_ELEM_SIZE1(type), .is_float = is_float};
}

std::optional<PictureFormat> texture_format(int depth, int channels, cv::Size size) {
  const std::optional<PixelFormat> pixel =
      channels == 1 || channels == 4 ? pixel_format_of(CV_MAKETYPE(depth, channels)) : std::nullopt;
  return pixel ? std::optional(PictureFormat{*pixel, size_of(size)}) : std::nullopt;
}

ColourTags tags_of(const Colour& colour) {
  return {colour.matrix,   colour.range,     colour.siting,
          colour.transfer, colour.primaries, colour.peak_nits};
}

Ratio checked_rate(double frames_per_second) {
  const std::optional<Ratio> rate = parse_rate(fmt::format("{}", frames_per_second));
  if (!rate) {
    reject("a frame rate is from 0.001 to 10000, and not {}", frames_per_second);
  }
  return *rate;
}

DisplaySettings checked_display(const DisplaySettings& settings) {
  const auto [low, high] = settings.range.value_or(ValueRange{});
  if (!std::isfinite(high - low) || low == high) {
    reject("a display range needs two different finite values, and not {} and {}", low, high);
  }
  constexpr double most_stops = DisplaySettings::most_exposure;
  if (!(std::abs(settings.exposure) <= most_stops)) {
    reject("an exposure is from -{0} to {0} stops, and not {1}", most_stops, settings.exposure);
  }
  return settings;
}

FrameInfo info_of(const Presentation& presentation) {
  Orientation turn = presentation.orientation;
  const bool is_mirrored = std::ranges::count(turns, turn) == 0;
  turn.flip_x = turn.flip_x != is_mirrored;
  return {
      .number = presentation.number,
      .time = presentation.time,
      .duration = presentation.duration,
      .rotation = 90 * static_cast<int>(std::ranges::find(turns, turn) - turns.begin()),
      .is_mirrored = is_mirrored,
      .pixel_aspect = {presentation.pixel_aspect.numerator, presentation.pixel_aspect.denominator}};
}

Presentation presentation_of(const FrameInfo& info) {
  if (info.rotation < 0 || info.rotation > 270 || info.rotation % 90 != 0) {
    reject("a frame's rotation is 0, 90, 180 or 270, not {}", info.rotation);
  }
  if (info.pixel_aspect.empty()) {
    reject("a pixel's aspect cannot be {}:{}", info.pixel_aspect.width, info.pixel_aspect.height);
  }
  Orientation orientation = turns.at(info.rotation / 90);
  orientation.flip_x = orientation.flip_x != info.is_mirrored;
  return {info.number,
          info.time,
          info.duration,
          orientation,
          {info.pixel_aspect.width, info.pixel_aspect.height}};
}

HostPicture picture_of(const Surface<cv::Mat>& surface, ChannelOrder four_channels) {
  return picture_with<HostAddress>(surface, four_channels, [](const cv::Mat& mat) {
    check_two_dimensions(mat.dims);
    return Plane<HostAddress>{mat.data, mat.step};
  });
}

CudaPicture picture_of(const Surface<cuda::View>& surface, ChannelOrder four_channels) {
  return picture_with<CudaAddress>(surface, four_channels, [](const cuda::View& view) {
    check_on_current_device(view);
    return Plane<CudaAddress>{{static_cast<std::uint8_t*>(view.data())}, view.pitch()};
  });
}

OpenClPicture picture_of(const Surface<opencl::View>& surface, ChannelOrder four_channels,
                         cl_command_queue queue) {
  return picture_with<OpenClAddress>(surface, four_channels, [queue](const opencl::View& view) {
    checked_queue(queue, view.buffer());
    return plane_of(view);
  });
}

AnyPicture checked_alignment(const AnyPicture& picture) {
  const PictureFormat& format = format_of(picture);
  const std::size_t unit = access_bytes(format.pixel, memory_of(picture));
  for (int index = 0; index < format.pixel.plane_count(); ++index) {
    const auto is_aligned = [&](const auto& any) {
      const auto& [start, pitch] = any.planes.at(index);
      return as_number(start) % unit == 0 && pitch % unit == 0;
    };
    if (!std::visit(is_aligned, picture)) {
      reject("the start and the pitch of a {} surface have to be multiples of {} bytes",
             cv::typeToString(cv_type(format, index)), unit);
    }
  }
  return picture;
}

}  // namespace blitlens::api
