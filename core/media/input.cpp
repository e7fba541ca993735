#include "core/media/input.hpp"

#include "core/media/ffmpeg.hpp"
#include "core/media/input_files.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/parseutils.h>
}

namespace blitlens {

bool is_part_of(const Input& input, const std::filesystem::path& file) {
  std::error_code absent;
  return exists(file, absent) && InputFiles(input).contains(file);
}

std::optional<Ratio> parse_rate(const std::string& text) {
  AVRational rate{};
  const bool is_valid = av_parse_video_rate(&rate, text.c_str()) >= 0 && av_q2d(rate) >= 0.001 &&
                        av_q2d(rate) <= 10000;
  return is_valid ? std::optional(Ratio{rate.num, rate.den}) : std::nullopt;
}

std::size_t frame_bytes(const RawFormat& format) {
  const AVPixelFormat pixel = av_get_pix_fmt(format.pixel_format.c_str());
  if (pixel == AV_PIX_FMT_NONE) {
    throw Error("there is no pixel format '{}'; ffmpeg -pix_fmts lists them", format.pixel_format);
  }
  const int bytes = av_image_get_buffer_size(pixel, format.size.width, format.size.height, 1);
  if (bytes <= 0) {
    throw Error("FFmpeg cannot hold a {}x{} picture in {}", format.size.width, format.size.height,
                format.pixel_format);
  }
  return bytes;
}

}  // namespace blitlens
