#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The numbers in the names of numbered images, and what they seem to mean. They stay text, so that
// they can have any length.
namespace blitlens {

/// The value of a run of digits. The largest stands for any that is beyond 64 bits.
std::uint64_t value_of_digits(std::string_view digits);

/// The order in which people sort names: case is ignored, and 9 comes before 10.
bool is_naturally_before(std::string_view one, std::string_view other);

/// A file's name, cut into its runs of digits and the texts around them. It points into that name.
/// The digits of an extension such as .jp2 are text.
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
    std::size_t column = 0;    ///< among a name's numbers
    bool is_fraction = false;  ///< then .5 comes after .25
  };

  std::vector<Part> parts;  ///< the most significant first
  bool is_time = false;
  /// The word before it says that it tells cameras, takes or the like apart.
  bool is_selector = false;
  /// It is joined to a word that does not mean a frame, as in "day2".
  bool ends_a_word = false;

  std::size_t first_column() const;
  std::size_t last_column() const;
  /// Its value in a name, as text that is equal for equal values and sorts as they do.
  std::string key_in(const SplitName& name) const;
};

/// Groups the numbers of names that have the same texts into fields, from left to right.
std::vector<NameField> fields_of(std::span<const SplitName> names);

}  // namespace blitlens
