#include "core/media/io/name_fields.hpp"

#include <algorithm>
#include <charconv>
#include <compare>
#include <cstdint>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

constexpr auto decimal_digits = "0123456789";

std::string_view without_leading_zeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::strong_ordering compare_numbers(std::string_view one, std::string_view other) {
  one = without_leading_zeros(one);
  other = without_leading_zeros(other);
  return one.size() != other.size() ? one.size() <=> other.size() : one <=> other;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

/// Statistics of the numbers at one position in all the names.
struct NumberColumn {
  NumberColumn(std::span<const SplitName> names, std::size_t column)
      : before(lower_case(names.front().texts[column])) {
    std::set<std::uint64_t> values;
    for (const SplitName& name : names) {
      const std::string_view digits = name.numbers[column];
      values.insert(value_of_digits(digits));
      fewest_digits = std::min(fewest_digits, digits.size());
      most_digits = std::max(most_digits, digits.size());
      has_trailing_zero |= digits.size() > 1 && digits.ends_with('0');
    }
    distinct = values.size();
    lowest = *values.begin();
    highest = *values.rbegin();
  }

  bool has_digits(std::size_t count) const {
    return fewest_digits == count && most_digits == count;
  }
  bool is_within(std::uint64_t low, std::uint64_t high) const {
    return lowest >= low && highest <= high;
  }
  bool is_short(std::uint64_t low, std::uint64_t high) const {
    return most_digits <= 2 && is_within(low, high);
  }
  bool is_year() const { return has_digits(4) && is_within(1970, 2099); }
  /// Whether the column takes most of the values in its range, as a counter does.
  bool is_dense() const { return (highest - lowest) / 2 < distinct; }
  /// Whether only a separator, as in a date or time, lies between this column and the previous one.
  bool follows_closely() const {
    return before.find_first_not_of("-_.: ") == std::string::npos ||
           is_one_of(before, {"t", "h", "m", "s", " at "});
  }
  /// The word before the number: "cam" for both "cam0" and "left_cam_0".
  std::string_view label() const {
    const std::string_view text =
        std::string_view(before).substr(0, before.find_last_not_of("-_. ") + 1);
    return text.substr(text.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
  }

  std::string before;  ///< the text before the number, in lower case
  std::size_t fewest_digits = std::numeric_limits<std::size_t>::max();
  std::size_t most_digits = 0;
  bool has_trailing_zero = false;
  std::size_t distinct = 0;
  std::uint64_t lowest = 0;
  std::uint64_t highest = 0;
};

/// Groups the columns into fields, from left to right.
class FieldFinder {
 public:
  explicit FieldFinder(std::span<const SplitName> names) {
    for (std::size_t column = 0; column < names.front().numbers.size(); ++column) {
      columns_.emplace_back(names, column);
    }
  }

  std::vector<NameField> find() {
    std::vector<NameField> fields;
    while (next_ < columns_.size()) {
      fields.push_back(take_field());
    }
    return fields;
  }

 private:
  NameField take_field() {
    const NumberColumn& first = columns_[next_];
    NameField field;
    if (const std::vector<std::size_t> date = date_columns(); !date.empty()) {
      take_date(field, date);
    } else if (starts_time_of_day()) {
      take_time_of_day(field);
    } else if (first.has_digits(10) && first.lowest >= 1'000'000'000) {  // seconds since 1970
      take(field);
      take_rest_of_second(field);
    } else {
      take_number(field);
      return field;
    }
    field.is_time = true;
    return field;
  }

  void take(NameField& field) {
    const NumberColumn& column = columns_[next_];
    // A fraction's shortest form has no trailing zero, so in 1.9 and 1.10 the last part is a
    // counter.
    const bool is_fraction =
        !field.parts.empty() && column.before == "." && !column.has_trailing_zero;
    field.parts.push_back({next_, is_fraction});
    ++next_;
  }

  /// The column `ahead` places after the next one. Null unless it exists and follows a mere
  /// separator.
  const NumberColumn* close_column(std::size_t ahead) const {
    const std::size_t at = next_ + ahead;
    return at < columns_.size() && columns_[at].follows_closely() ? &columns_[at] : nullptr;
  }

  /// The columns of year, month and day if a date starts here, or the one that holds all three.
  std::vector<std::size_t> date_columns() const {
    const NumberColumn& first = columns_[next_];
    if (first.has_digits(8) && first.is_within(1970'01'01, 2099'12'31)) {
      return {next_};
    }
    const NumberColumn* second = close_column(1);
    const NumberColumn* third = close_column(2);
    if (second == nullptr || third == nullptr) {
      return {};
    }
    if (first.is_year() && second->is_short(1, 12) && third->is_short(1, 31)) {
      return {next_, next_ + 1, next_ + 2};
    }
    if (first.is_short(1, 31) && second->is_short(1, 12) && third->is_year()) {
      return {next_ + 2, next_ + 1, next_};
    }
    if (first.is_short(1, 12) && second->is_short(1, 31) && third->is_year()) {
      return {next_ + 2, next_, next_ + 1};
    }
    return {};
  }

  void take_date(NameField& field, const std::vector<std::size_t>& date) {
    for (const std::size_t column : date) {
      field.parts.push_back({column});
    }
    next_ += date.size();
    // A single digit is more likely to be a camera's number than an hour.
    if (const NumberColumn* time = close_column(0);
        time != nullptr && (time->most_digits > 1 || starts_time_of_day())) {
      take_time_of_day(field);
    }
  }

  bool starts_time_of_day() const {
    const NumberColumn* minutes = close_column(1);
    const NumberColumn* seconds = close_column(2);
    return minutes != nullptr && seconds != nullptr && columns_[next_].is_short(0, 24) &&
           minutes->has_digits(2) && minutes->is_short(0, 59) && seconds->has_digits(2) &&
           seconds->is_short(0, 60);
  }

  /// Takes hours, minutes and seconds from up to three columns, and then any part of a second.
  void take_time_of_day(NameField& field) {
    constexpr std::size_t digits_in_all = 6;
    std::size_t digits = 0;
    do {
      digits += std::max<std::size_t>(columns_[next_].most_digits, 2);
      field.parts.push_back({next_});
      ++next_;
    } while (digits < digits_in_all && close_column(0) != nullptr &&
             close_column(0)->most_digits > 1);
    take_rest_of_second(field);
  }

  /// Takes a fraction of a second, or a frame count within the second, but not a camera's number.
  void take_rest_of_second(NameField& field) {
    if (const NumberColumn* rest = close_column(0);
        rest != nullptr && (rest->before == "." || rest->most_digits > 2 || rest->distinct > 4)) {
      take(field);
    }
  }

  /// Takes a whole or decimal number.
  void take_number(NameField& field) {
    const NumberColumn& number = columns_[next_];
    const std::string_view label = number.label();
    field.is_selector =
        number.most_digits <= 3 &&
        is_one_of(label, {"c", "cam", "camera", "ch", "channel", "clip", "eye", "run", "scene",
                          "sensor", "seq", "shot", "take", "v", "video", "view"});
    field.ends_a_word = !label.empty() && number.before.ends_with(label) &&
                        !is_one_of(label, {"f", "frame", "image", "img", "t", "time"});
    take(field);
    // In shot_010.1001.exr, the dot is followed by a frame number rather than by decimals.
    if (const NumberColumn* decimals = close_column(0);
        decimals != nullptr && decimals->before == "." && !field.is_selector &&
        (decimals->most_digits < 3 || !decimals->is_dense())) {
      take(field);
      field.ends_a_word = false;
    }
  }

  std::vector<NumberColumn> columns_;
  std::size_t next_ = 0;
};

/// Takes a run of digits, or else one character, off the front.
std::string_view take_number_or_character(std::string_view& text) {
  const std::string_view taken =
      text.substr(0, std::max<std::size_t>(text.find_first_not_of(decimal_digits), 1));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::uint64_t value_of_digits(std::string_view digits) {
  std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

bool is_naturally_before(std::string_view one, std::string_view other) {
  // The names in a folder mostly begin alike. Skip that part, up to the number that it may end in.
  const std::string_view common(one.begin(), std::ranges::mismatch(one, other).in1);
  const std::size_t start = common.find_last_not_of(decimal_digits) + 1;
  std::string_view left = one.substr(start);
  std::string_view right = other.substr(start);
  while (!left.empty() && !right.empty()) {
    const std::string_view a = take_number_or_character(left);
    const std::string_view b = take_number_or_character(right);
    const bool are_numbers =
        a.find_first_of(decimal_digits) == 0 && b.find_first_of(decimal_digits) == 0;
    const std::strong_ordering order =
        are_numbers ? compare_numbers(a, b) : lower_case(a) <=> lower_case(b);
    if (std::is_neq(order)) {
      return std::is_lt(order);
    }
  }
  return left.empty() && right.empty() ? one < other : left.empty();
}

SplitName::SplitName(std::string_view file_name) : whole(file_name) {
  const std::size_t dot = whole.rfind('.');
  if (dot != std::string_view::npos &&
      whole.find_first_not_of(decimal_digits, dot + 1) != std::string_view::npos) {
    extension = whole.substr(dot);
  }
  std::string_view rest = whole.substr(0, whole.size() - extension.size());
  while (true) {
    texts.push_back(rest.substr(0, rest.find_first_of(decimal_digits)));
    rest.remove_prefix(texts.back().size());
    if (rest.empty()) {
      return;
    }
    numbers.push_back(take_number_or_character(rest));
  }
}

std::size_t NameField::first_column() const {
  return std::ranges::min(parts, {}, &Part::column).column;
}

std::size_t NameField::last_column() const {
  return std::ranges::max(parts, {}, &Part::column).column;
}

std::string NameField::key_in(const SplitName& name) const {
  std::string key;
  for (const auto& [column, is_fraction] : parts) {
    // A longer whole number is larger, so its length goes first. A name has at most 255 bytes.
    const std::string_view digits = without_leading_zeros(name.numbers[column]);
    key += is_fraction ? fmt::format("{} ", name.numbers[column])
                       : fmt::format("{:03}{} ", digits.size(), digits);
  }
  return key;
}

std::vector<NameField> fields_of(std::span<const SplitName> names) {
  return FieldFinder(names).find();
}

}  // namespace blitlens
