#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Finds the numbers in the names of numbered images, and guesses what they mean. The numbers are
// kept as text, so that they can have any length.
namespace blitlens {

/// The value of a run of digits, saturating at the largest 64-bit value.
std::uint64_t value_of_digits(std::string_view digits);

/// Natural sort order: case is ignored, and 9 comes before 10.
bool is_naturally_before(std::string_view one, std::string_view other);

/// A file name, split into its runs of digits and the text around them. The views point into that
/// name. The digits of an extension such as .jp2 count as text.
struct SplitName {
  explicit SplitName(std::string_view file_name);

  std::string_view whole;
  std::string_view extension;  ///< with its dot, or empty
  std::vector<std::string_view> numbers;
  std::vector<std::string_view> texts;  ///< before each number, and one after the last
};

/// One or more neighbouring numbers that make one value, such as a counter, a date with its time of
/// day, or seconds with their fraction.
struct NameField {
  struct Part {
    std::size_t column = 0;    ///< an index into `SplitName::numbers`
    bool is_fraction = false;  ///< sorts as decimals, so that .5 comes after .25
  };

  std::vector<Part> parts;  ///< the most significant first
  bool is_time = false;
  /// The word before the field, such as "cam" or "take", shows that it tells sequences apart.
  bool is_selector = false;
  /// The field is attached to a word that does not mean "frame", as in "day2".
  bool ends_a_word = false;

  std::size_t first_column() const;
  std::size_t last_column() const;
  /// The field's value in `name`, as text that compares and sorts as the values do.
  std::string key_in(const SplitName& name) const;
};

/// Groups the numbers of names that have the same texts into fields, from left to right.
std::vector<NameField> fields_of(std::span<const SplitName> names);

}  // namespace blitlens
