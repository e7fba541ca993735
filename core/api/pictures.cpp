#include "core/api/pictures.hpp"

#include <array>

#include "core/api/misuse.hpp"

namespace blitlens::api {
namespace {

/// By quarter turns clockwise.
constexpr std::array<Orientation, 4> turns{{{},
                                            {.transpose = true, .flip_x = true},
                                            {.flip_x = true, .flip_y = true},
                                            {.transpose = true, .flip_y = true}}};

}  // namespace

PictureFormat rgba_format(cv::Size size, int type) {
  checked_row_bytes(size, type);
  if (type != CV_8UC4) {
    reject("an RGBA surface is CV_8UC4, and this is {}{}", describe(size, type), nv12_hint(type));
  }
  return {.size = size_of(size)};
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

ColourTags tags_of(const Colour& colour) {
  return {colour.matrix,   colour.range,     colour.siting,
          colour.transfer, colour.primaries, colour.peak_nits};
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

void check_alignment(std::uintptr_t start, std::size_t pitch, int type) {
  const std::size_t unit = type == CV_8UC4 ? rgba_pixel_bytes : CV_ELEM_SIZE1(type);
  if (start % unit != 0 || pitch % unit != 0) {
    reject("the start and the pitch of a {} surface have to be multiples of {} bytes",
           cv::typeToString(type), unit);
  }
}

Plane<HostAddress> Addressing<cv::Mat>::plane(const cv::Mat& mat) {
  check_two_dimensions(mat.dims);
  check_alignment(reinterpret_cast<std::uintptr_t>(mat.data), mat.step, mat.type());
  return {mat.data, mat.step};
}

Plane<CudaAddress> Addressing<cuda::View>::plane(const cuda::View& view) {
  check_alignment(view.address(), view.pitch(), view.type());
  return {{static_cast<std::uint8_t*>(view.data())}, view.pitch()};
}

}  // namespace blitlens::api
