#include "core/render/pixel_probe.hpp"

#include <algorithm>
#include <cstring>

#include "core/backends/cpu/services.hpp"
#include "core/image/mat.hpp"
#include "core/process/backend_table.hpp"

namespace blitlens {
namespace {

/// The area needed to convert one pixel: the block covered by its chroma sample, and the
/// neighbouring blocks that chroma interpolation reads.
Rect blocks_around(Point pixel, const PictureFormat& format) {
  const auto [across, down] = format.pixel.subsampling;
  const int left = std::max((pixel.x / across) - 1, 0) * across;
  const int top = std::max((pixel.y / down) - 1, 0) * down;
  return {left,
          top,
          {std::min(3 * across, format.size.width - left),
           std::min(3 * down, format.size.height - top)}};
}

HostPicture region_on_host(const Frame& frame, const Rect& area, Backends& backends) {
  const Frame part{std::visit([&](const auto& picture) { return AnyPicture(picture.region(area)); },
                              frame.picture)};
  return std::get<HostPicture>(on_host(part, backends).picture);
}

std::vector<PixelReading::Code> codes_at(Point pixel, const HostPicture& picture) {
  const PixelFormat& format = picture.format.pixel;
  std::vector<PixelReading::Code> codes;
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const Size block = plane == 0 || plane == alpha_plane ? Size{1, 1} : format.subsampling;
    const std::string_view components = plane_name(format, plane);
    const std::size_t bytes = format.sample_bytes();
    const std::uint8_t* sample = picture.planes.at(plane).row(pixel.y / block.height) +
                                 (pixel.x / block.width * components.size() * bytes);
    for (const char component : components) {
      std::uint16_t stored = 0;
      std::memcpy(&stored, sample, bytes);
      sample += bytes;
      codes.push_back({component, stored >> format.shift});
    }
  }
  if (format.layout == Layout::gbr) {
    std::rotate(codes.begin(), codes.begin() + 2, codes.begin() + 3);  // to R, G, B
  } else if (format.is_blue_first()) {
    std::swap(codes[0], codes[2]);
  }
  return codes;
}

}  // namespace

std::optional<PixelReading> read_pixel(Point upright, const Frame& frame,
                                       const gl::Texture& texture, Backends& backends) {
  const Orientation orientation = frame.presentation.orientation;
  const Size size = frame.format().size;
  if (!Rect{.size = orientation.upright(size)}.contains(upright)) {
    return std::nullopt;
  }
  const Point stored = orientation.stored_point(upright, size);
  const Rect area = blocks_around(stored, frame.format());
  const Point within{stored.x - area.x, stored.y - area.y};
  const HostPicture samples = region_on_host(frame, area, backends);
  Image converted(area.size);
  const cv::Mat values = cpu::process(samples);
  if (values.type() == CV_8UC4) {
    values.copyTo(as_mat(converted.view()));
  }
  return PixelReading{.frame = frame.presentation.number,
                      .upright = upright,
                      .stored = stored,
                      .codes = codes_at(within, samples),
                      .before = converted.pixel(within),
                      .after = texture.read({stored.x, stored.y, {1, 1}}).pixel({})};
}

}  // namespace blitlens
