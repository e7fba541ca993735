#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/filters/filter.hpp"

// Parses the names of filters, parameters and values as users type them, ignoring case and
// surrounding spaces. Every Error thrown says what would be valid.
namespace blitlens {

inline constexpr std::string_view kernel_file_key = "file";
inline constexpr std::string_view region_key = "region";

/// The parts of `name[:key=value,...]`. The views point into the parsed text, which must outlive
/// them.
struct Spec {
  struct Assignment {
    std::string_view key;
    std::string_view value;
  };

  explicit Spec(std::string_view text);

  /// Creates the named filter with default parameters; `assignments` are not applied. Reads the
  /// file of a user's kernel. Throws if a key is given twice.
  Filter make_filter() const;

  std::string_view name;
  std::vector<std::string_view> files;  ///< the `file=` values; a kernel needs exactly one
  std::vector<Assignment> assignments;
};

const FilterKind& filter_kind_named(std::string_view name);
/// Throws if two of the keys name the same parameter. Unknown keys are ignored.
void reject_repeated_keys(const Filter& filter, std::span<const std::string_view> keys);
std::size_t parameter_named(const Filter& filter, std::string_view name);
/// Whether the assignment gives the filter's region. A kernel may also have a param of that name,
/// whose value is a number.
bool assigns_region(const Filter& filter, Spec::Assignment assignment);
/// Sets a parameter or the region.
void assign(Filter& filter, Spec::Assignment assignment);
[[noreturn]] void reject_value(const Filter& filter, const Parameter& parameter,
                               std::string_view text);

/// The name to show in messages: a built-in filter's name, or a kernel's file name.
std::string title_of(const Filter& filter);
/// The subject of messages about a filter's region, such as "gaussian: region".
std::string region_title(const Filter& filter);
/// Formats a value: the choice's name, or else the shortest number that parses back exactly.
std::string value_text(const Parameter& parameter, double value);
/// Parses a finite number, with a decimal point regardless of locale. Empty if `text` is not one.
std::optional<double> read_number(std::string_view text);

}  // namespace blitlens
