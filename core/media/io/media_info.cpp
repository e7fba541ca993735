#include "core/media/io/media_info.hpp"

#include <fmt/format.h>

namespace blitlens {

std::string describe(const StreamInfo& stream) {
  return fmt::format("{}: {} {}x{}{}{}{}", stream.index, stream.codec, stream.size.width,
                     stream.size.height, stream.is_cover_art ? ", cover art" : "",
                     stream.title.empty() ? "" : ", ", stream.title);
}

std::string describe(const AudioStreamInfo& stream) {
  std::string text = fmt::format("{}: {}", stream.index, stream.codec);
  if (stream.sample_rate > 0 && stream.channels > 0) {
    text += fmt::format(" {:g} kHz {}", stream.sample_rate / 1000.0, stream.layout);
  }
  for (const std::string& tag : {stream.language, stream.title}) {
    text += tag.empty() ? "" : ", " + tag;
  }
  return text + (stream.goes_with_video ? "" : ", in another program");
}

}  // namespace blitlens
