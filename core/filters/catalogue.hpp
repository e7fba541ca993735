#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/filters/operations.hpp"

namespace blitlens {

enum class Values : std::uint8_t { real, odd };

struct Parameter {
  std::string_view name;
  Values values = Values::real;
  double initial = 0;
  double minimum = 0;
  double maximum = 0;
  std::string_view zero_means;  ///< if 0 is not meant literally

  bool accepts(double value) const;
  /// Such as "an odd number from 3 to 63".
  std::string describe() const;
};

/// A row of the catalogue, from which the parser, `--help` and the Filters dock all derive.
struct FilterKind {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  /// Takes one value per parameter.
  Operation (*prepare)(std::span<const double> values) = nullptr;
};

std::span<const FilterKind> filter_catalogue();

}  // namespace blitlens
