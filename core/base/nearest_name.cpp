#include "core/base/nearest_name.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace blitlens {
namespace {

bool is_same_letter(unsigned char a, unsigned char b) {
  return std::tolower(a) == std::tolower(b);
}

/// The Levenshtein distance, ignoring case. A prefix of `name` counts as one edit.
std::size_t edit_distance(std::string_view wrong, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char typed : wrong) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (is_same_letter(typed, name[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  const bool is_prefix = !wrong.empty() && wrong.size() < name.size() && row[wrong.size()] == 0;
  return is_prefix ? 1 : row.back();
}

}  // namespace

std::string did_you_mean(std::string_view wrong, std::span<const std::string_view> names) {
  const auto distance_to = [wrong](std::string_view name) { return edit_distance(wrong, name); };
  const auto nearest = std::ranges::min_element(names, {}, distance_to);
  if (nearest == names.end() ||
      2 * distance_to(*nearest) > std::max(wrong.size(), nearest->size())) {
    return {};
  }
  return fmt::format(" (did you mean '{}'?)", *nearest);
}

}  // namespace blitlens
