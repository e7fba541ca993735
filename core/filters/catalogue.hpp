#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/filters/operations.hpp"
#include "core/filters/parameter.hpp"

namespace blitlens {

/// A row of the catalogue, from which the parser, `--help` and the Filters dock all derive.
struct FilterKind {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  /// Takes one value per parameter.
  Operation (*prepare)(std::span<const double> values) = nullptr;
  bool looks_back = false;  ///< it needs the frame before as well
};

std::span<const FilterKind> filter_catalogue();

}  // namespace blitlens
