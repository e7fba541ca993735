#include "core/media/io/media_info.hpp"

#include <fmt/format.h>

namespace blitlens {

std::string describe(const StreamInfo& stream) {
  return fmt::format("{}: {} {}x{}{}{}{}", stream.index, stream.codec, stream.size.width,
                     stream.size.height, stream.is_cover_art ? ", cover art" : "",
                     stream.title.empty() ? "" : ", ", stream.title);
}

}  // namespace blitlens
