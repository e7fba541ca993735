#include "core/media/io/input.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/base/typed_text.hpp"
#include "core/filters/spec.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/image_sequence.hpp"
#include "core/media/io/size_limit.hpp"
#include "core/media/io/url.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/parseutils.h>
}

namespace blitlens {

Input::Input(std::filesystem::path file) : fingerprints(std::make_shared<FileFingerprints>()) {
  set_path(std::move(file));
}

void Input::set_path(std::filesystem::path typed) {
  if (!is_url(typed)) {
    path = std::move(typed);
    return;
  }
  path = url_without_secrets(typed.native());
  // A playlist passes the shown URL back, and that must not replace the whole one.
  if (!lacks_its_secrets(typed.native())) {
    typed_url_ = typed.native();
  }
}

std::string Input::url_with_secrets() const {
  const bool is_current = !typed_url_.empty() && url_without_secrets(typed_url_) == path.native();
  return is_current ? typed_url_ : path.native();
}

Input Input::afresh() const {
  Input copy = *this;
  copy.fingerprints = std::make_shared<FileFingerprints>();
  return copy;
}

bool Input::operator==(const Input& other) const {
  return std::tie(path, stream, raw, is_sequence, rate, follows) ==
             std::tie(other.path, other.stream, other.raw, other.is_sequence, other.rate,
                      other.follows) &&
         url_with_secrets() == other.url_with_secrets();
}

InputFiles files_of(const Input& input) {
  if (input.path == "-") {
    return files_of(Input("/dev/stdin"));
  }
  const ImageSequence* sequence =
      with_path_in_errors(input.path, [&] { return image_sequence_of(input); });
  InputFiles files;
  for (const std::filesystem::path& file :
       sequence != nullptr ? sequence->files : std::vector{input.path}) {
    files.add(file);
  }
  return files;
}

std::optional<Ratio> parse_rate(const std::string& typed) {
  std::string text = lower_case(trimmed(typed));
  for (const std::string_view unit : {"fps", "frames/s", "hz", "p"}) {
    if (text.ends_with(unit)) {
      text = std::string(trimmed(text.substr(0, text.size() - unit.size())));
      break;
    }
  }
  if (const std::size_t slash = text.find('/'); slash != std::string::npos) {
    text = fmt::format("{}/{}", trimmed(text.substr(0, slash)), trimmed(text.substr(slash + 1)));
  }
  AVRational rate{};
  // FFmpeg parses decimals by the locale, so it is given only ratios and names such as ntsc.
  if (const std::optional<double> number = read_number(text)) {
    rate = av_d2q(*number, 1'001'000);
  } else if (text.find_first_of("., ") != std::string::npos ||
             av_parse_video_rate(&rate, text.c_str()) < 0) {
    return std::nullopt;
  }
  const bool is_valid = av_q2d(rate) >= 0.001 && av_q2d(rate) <= 10000;
  return is_valid ? std::optional(Ratio{rate.num, rate.den}) : std::nullopt;
}

std::string pixel_format_named(std::string_view typed) {
  // Mostly the four-character codes that cameras and GStreamer use.
  constexpr auto aliases = std::to_array<Alias>({{"i420", "yuv420p"},
                                                 {"iyuv", "yuv420p"},
                                                 {"yu12", "yuv420p"},
                                                 {"i422", "yuv422p"},
                                                 {"i444", "yuv444p"},
                                                 {"yuy2", "yuyv422"},
                                                 {"yuyv", "yuyv422"},
                                                 {"uyvy", "uyvy422"},
                                                 {"grey", "gray"},
                                                 {"gray8", "gray"},
                                                 {"y800", "gray"},
                                                 {"mono8", "gray"},
                                                 {"rgb", "rgb24"},
                                                 {"bgr", "bgr24"}});
  return lower_case(trimmed(canonical_name(typed, aliases)));
}

std::size_t frame_bytes(const RawFormat& format) {
  const AVPixelFormat pixel = av_get_pix_fmt(format.pixel_format.c_str());
  if (pixel == AV_PIX_FMT_NONE) {
    throw Error("there is no pixel format '{}'; ffmpeg -pix_fmts lists them", format.pixel_format);
  }
  check_size(format.size);
  const int bytes = av_image_get_buffer_size(pixel, format.size.width, format.size.height, 1);
  if (bytes <= 0) {
    throw Error("FFmpeg cannot hold a {}x{} picture in {}", format.size.width, format.size.height,
                format.pixel_format);
  }
  return bytes;
}

}  // namespace blitlens
