#include "core/image/colour.hpp"

#include <array>
#include <cstddef>

namespace blitlens {

std::string_view name(Matrix matrix) {
  constexpr std::array names{"bt601", "bt709", "bt2020", "smpte240m", "fcc", "ycgco", "ictcp"};
  return names.at(static_cast<std::size_t>(matrix));
}

std::string_view name(Range range) {
  return range == Range::full ? "full" : "limited";
}

std::string_view name(Transfer transfer) {
  constexpr std::array names{"sdr", "pq", "hlg", "linear"};
  return names.at(static_cast<std::size_t>(transfer));
}

std::string_view name(Primaries primaries) {
  constexpr std::array names{"unknown", "bt601", "bt709", "bt2020", "p3"};
  return names.at(static_cast<std::size_t>(primaries));
}

std::string_view name(Yuv component) {
  constexpr std::array names{"Y", "U", "V"};
  return names.at(static_cast<std::size_t>(component));
}

std::string_view name(Siting siting) {
  constexpr std::array names{"left", "centre", "top-left", "top", "bottom-left", "bottom"};
  return names.at(static_cast<std::size_t>(siting));
}

}  // namespace blitlens
