#include "core/media/decode/nvdec_limits.hpp"

#include <fmt/format.h>

#include "core/media/io/library.hpp"

namespace blitlens {

std::optional<std::string> why_never_nvdec(const MediaInfo& info, const PictureFormat& format) {
  static const std::string codecs = ffmpeg::nvdec_codecs();
  const auto listed = [](std::string_view names) { return fmt::format(", {}, ", names); };
  if (info.container == "heif" || info.container == "avif") {  // these hold video codecs
    return "NVDEC is not used for still images";
  }
  if (!codecs.empty() && listed(codecs).find(listed(info.codec)) == std::string::npos) {
    return fmt::format("NVDEC is not used for {}", info.codec);
  }
  if (format.pixel.has_alpha()) {
    return "NVDEC does not decode alpha";
  }
  if (format.size.width % 2 != 0 || format.size.height % 2 != 0) {
    return "NVDEC is not used for odd sizes";
  }
  return std::nullopt;
}

bool is_usual_for_nvdec(const MediaInfo& info, const PictureFormat& format) {
  const int most_bits = info.codec == "h264" ? 8 : 10;
  return !why_never_nvdec(info, format) && format.pixel.subsampling == Size{2, 2} &&
         format.pixel.depth <= most_bits;
}

}  // namespace blitlens
