#include "core/media/decode/blank_marks.hpp"

#include <array>
#include <cstring>

extern "C" {
#include <libavutil/imgutils.h>
}

namespace blitlens {
namespace {

constexpr std::array<std::uint8_t, 8> blank_mark{0x9E, 0x02, 0x37, 0x01, 0xC5, 0x03, 0x6B, 0x00};

/// Calls `test` with the address of each mark until it returns true. The grid starts at the bottom
/// right, because slices end there.
bool any_grid_place(const AVFrame& frame, Size picture, const auto& test) {
  constexpr int rows_apart = 16;
  constexpr int bytes_apart = 512;
  const int row_bytes =
      av_image_get_linesize(static_cast<AVPixelFormat>(frame.format), picture.width, 0);
  for (std::ptrdiff_t y = picture.height - 1; y >= 0; y -= rows_apart) {
    for (int x = row_bytes - static_cast<int>(blank_mark.size()); x >= 0; x -= bytes_apart) {
      if (test(frame.data[0] + (y * frame.linesize[0]) + x)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void stamp_blank_marks(AVFrame& frame, Size picture) {
  any_grid_place(frame, picture, [](std::uint8_t* place) {
    std::memcpy(place, blank_mark.data(), blank_mark.size());
    return false;
  });
}

bool has_blank_marks(const AVFrame& frame, Size picture) {
  return any_grid_place(frame, picture, [](const std::uint8_t* place) {
    return std::memcmp(place, blank_mark.data(), blank_mark.size()) == 0;
  });
}

void paint_black(AVFrame& frame) {
  for (const AVBufferRef* buffer : frame.buf) {
    if (buffer != nullptr) {
      std::memset(buffer->data, 0, buffer->size);
    }
  }
  // Zeros are black in RGB and in a palette, and transparent. In YUV they would be green.
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format);
  if (described.nb_components >= 3 && (described.flags & AV_PIX_FMT_FLAG_RGB) == 0) {
    const std::array<std::ptrdiff_t, 4> pitches{frame.linesize[0], frame.linesize[1],
                                                frame.linesize[2], frame.linesize[3]};
    av_image_fill_black(std::data(frame.data), pitches.data(), format, frame.color_range,
                        frame.width, frame.height);
  }
}

}  // namespace blitlens
