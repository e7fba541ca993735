#include "core/compare/common_format.hpp"

#include <fmt/format.h>

namespace blitlens {

std::vector<std::string> conversions_between(const Frame& a, const Frame& b) {
  if (a.has_layout_of(b)) {
    return {};
  }
  return {fmt::format("A is {}, and B is {}", describe(a.format()), describe(b.format()))};
}

}  // namespace blitlens
