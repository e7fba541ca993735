#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace blitlens {

enum class Values : std::uint8_t { real, whole, odd };

/// One number that a filter takes.
struct Parameter {
  std::string name;
  Values values = Values::real;
  double initial = 0;
  double minimum = 0;
  double maximum = 0;
  std::string_view zero_means;  ///< if 0 is not meant literally
  /// If it is a choice, the names of the values from 0 on, by which it is read and written.
  std::span<const std::string_view> choices;

  bool accepts(double value) const;
  /// Such as "an odd number from 3 to 63".
  std::string describe() const;
};

}  // namespace blitlens
