#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/filters/filter.hpp"

// Filters, parameters and values by the names that people write, in any case and with spaces around
// them. Every Error says what would be right.
namespace blitlens {

inline constexpr std::string_view kernel_file_key = "file";

/// `name[:key=value,...]`, taken apart. It points into that text.
struct Spec {
  struct Assignment {
    std::string_view key;
    std::string_view value;
  };

  explicit Spec(std::string_view text);

  /// The filter that it names, with every parameter at its default. Reads a kernel's file.
  /// Throws if a key is given twice.
  Filter make_filter() const;

  std::string_view name;
  std::vector<std::string_view> files;  ///< of a kernel, which needs exactly one
  std::vector<Assignment> assignments;
};

const FilterKind& filter_kind_named(std::string_view name);
/// Throws if two of the keys name the same parameter. Those that name none are passed over.
void reject_repeated_keys(const Filter& filter, std::span<const std::string_view> keys);
std::size_t parameter_named(const Filter& filter, std::string_view name);
void assign(Filter& filter, Spec::Assignment assignment);
[[noreturn]] void reject_value(const Filter& filter, const Parameter& parameter,
                               std::string_view text);

/// A catalogue entry's name, or that of a kernel's file.
std::string title_of(const Filter& filter);
/// A choice's name, or the shortest number that reads back the same.
std::string value_text(const Parameter& parameter, double value);
/// Finite, and with a point for decimals whatever the locale.
std::optional<double> read_number(std::string_view text);

}  // namespace blitlens
