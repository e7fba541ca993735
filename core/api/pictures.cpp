#include "core/api/pictures.hpp"

#include <array>

#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/media/io/input.hpp"

namespace blitlens::api {
namespace {

/// Indexed by the number of clockwise quarter turns.
constexpr std::array<Orientation, 4> turns{{{},
                                            {.transpose = true, .flip_x = true},
                                            {.flip_x = true, .flip_y = true},
                                            {.transpose = true, .flip_y = true}}};

/// Marks an Owner as holding one of VideoReader's RGBA pictures. std::get_deleter detects the mark
/// by this deleter's type.
struct RgbaMark {
  void operator()(const void* /*memory*/) { held.reset(); }

  Owner held;
};

/// The value of cv::UMatData::userdata that marks a Mat as one of VideoReader's RGBA pictures.
/// OpenCV's allocator leaves that field unused.
void* rgba_mark() {
  static char mark = 0;
  return &mark;
}

bool is_readers_rgba(const cv::Mat& image) {
  return image.u != nullptr && image.u->userdata == rgba_mark();
}

bool is_readers_rgba(const cuda::View& image) {
  return is_marked_as_rgba(image.gpu_mat().owner());
}

bool is_readers_rgba(const opencl::View& /*image*/) {
  return false;
}

PictureFormat image_format(cv::Size size, int type, ChannelOrder order) {
  checked_row_bytes(size, type);
  const bool is_bgr = order == ChannelOrder::bgr;
  switch (type) {
    case CV_8UC1:
      return {{Layout::grey}, size_of(size), {.range = Range::full}};
    case CV_8UC3:
      return {{is_bgr ? Layout::bgr : Layout::rgb}, size_of(size)};
    case CV_8UC4:
      return {{is_bgr ? Layout::bgra : Layout::rgba}, size_of(size)};
    default:
      reject("an image is CV_8UC1, CV_8UC3 or CV_8UC4, and this is {}", describe(size, type));
  }
}

PictureFormat yuv_format(cv::Size size, int luma_type, const ColourTags& tags) {
  if (tags.peak_nits < 1 || tags.peak_nits > 10000) {
    reject("a peak is from 1 to 10000 nits, not {}", tags.peak_nits);
  }
  constexpr PixelFormat p010{Layout::semi_planar, {2, 2}, 10, 6};
  return {luma_type == CV_8UC1 ? nv12 : p010,
          size_of(size),
          {.matrix = tags.matrix,
           .range = tags.range,
           .siting = tags.siting,
           .transfer = tags.transfer,
           .primaries = tags.primaries,
           .peak_nits = tags.peak_nits}};
}

/// `plane_of(view)` checks a view and gives its address.
template <class Address, class View>
Picture<Address> picture_with(const Surface<View>& surface, ChannelOrder four_channels,
                              const auto& plane_of) {
  if (const auto* yuv = std::get_if<YuvPlanes<View>>(&surface.pixels())) {
    return {yuv_format(yuv->size(), yuv->y().type(), yuv->colour()),
            {plane_of(yuv->y()), plane_of(yuv->uv())}};
  }
  const auto& image = std::get<View>(surface.pixels());
  const Plane<Address> plane = plane_of(image);
  ChannelOrder default_order = ChannelOrder::bgr;
  if (image.type() == CV_8UC4) {
    default_order = is_readers_rgba(image) ? ChannelOrder::rgb : four_channels;
  }
  return {image_format(image.size(), image.type(), surface.order().value_or(default_order)),
          {plane}};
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

const AnyPicture& checked_alignment(const AnyPicture& picture) {
  const PictureFormat& format = format_of(picture);
  const std::size_t unit =
      format.pixel.packed_channels() == 4 ? rgba_pixel_bytes : format.pixel.sample_bytes();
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

void mark_as_rgba(const cv::Mat& picture) {
  picture.u->userdata = rgba_mark();
}

Owner marked_as_rgba(Owner owner) {
  const void* memory = owner.get();
  return {memory, RgbaMark{std::move(owner)}};
}

bool is_marked_as_rgba(const Owner& owner) {
  return std::get_deleter<RgbaMark>(owner) != nullptr;
}

}  // namespace blitlens::api
