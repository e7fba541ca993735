#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace blitlens {

enum class Values : std::uint8_t { real, whole, odd };

/// Describes one numeric parameter of a filter.
struct Parameter {
  std::string name;
  Values values = Values::real;
  double initial = 0;
  double minimum = 0;
  double maximum = 0;
  std::string_view zero_means;  ///< a label for 0, such as "auto", if 0 is a special value
  /// For an enumerated parameter, the names of the values 0, 1, ..., as used in specs and presets.
  std::span<const std::string_view> choices;

  bool accepts(double value) const;
  /// Describes the valid values, such as "an odd number from 3 to 63".
  std::string describe() const;
};

}  // namespace blitlens
