#include "core/filters/parameter.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace blitlens {

bool Parameter::accepts(double value) const {
  return value >= minimum && value <= maximum &&
         (values == Values::real || value == std::floor(value)) &&
         (values != Values::odd || std::fmod(value, 2) == 1);
}

std::string Parameter::describe() const {
  if (!choices.empty()) {
    return fmt::format("one of {}", fmt::join(choices, ", "));
  }
  constexpr std::array kinds{"a number", "a whole number", "an odd number"};
  return fmt::format("{} from {} to {}", kinds.at(static_cast<std::size_t>(values)), minimum,
                     maximum);
}

}  // namespace blitlens
