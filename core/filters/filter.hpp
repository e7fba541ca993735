#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/filters/catalogue.hpp"

namespace blitlens {

/// A catalogue entry with a valid value for each of its parameters.
class Filter {
 public:
  explicit Filter(const FilterKind& kind);

  /// Reads `name[:key=value,...]`. Throws an Error that says what would be right.
  static Filter parse(std::string_view spec);
  /// What `parse` reads back as this filter.
  std::string spec() const;

  const FilterKind& kind() const { return *kind_; }
  std::span<const double> values() const { return values_; }
  /// Throws if the parameter does not accept the value.
  void set(std::size_t parameter, double value);

  Operation prepare() const { return kind_->prepare(values_); }

  bool operator==(const Filter&) const = default;

 private:
  const FilterKind* kind_;
  std::vector<double> values_;
};

/// Runs first to last.
using FilterChain = std::vector<Filter>;

/// The filters' specs, with spaces between.
std::string chain_text(const FilterChain& chain);

}  // namespace blitlens
