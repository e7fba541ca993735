#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/filters/operations.hpp"
#include "core/filters/parameter.hpp"

namespace blitlens {

/// Describes one built-in filter. The parser, `--help` and the Filters dock are all driven by
/// these.
struct FilterKind {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  /// Builds the operation that backends execute, from one value per parameter.
  Operation (*prepare)(std::span<const double> values) = nullptr;
  bool needs_previous = false;  ///< true for a temporal filter, which reads the previous frame
};

std::span<const FilterKind> filter_catalogue();

}  // namespace blitlens
