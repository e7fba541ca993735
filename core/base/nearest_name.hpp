#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace blitlens {

/// A suggestion such as " (did you mean 'sobel'?)", to append to an error message. Empty if none of
/// `names` is close to `wrong`.
std::string did_you_mean(std::string_view wrong, std::span<const std::string_view> names);

/// Collects the member `column` of each row of `table`. The views point into the rows.
std::vector<std::string_view> names_in(const auto& table, auto column) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) {
    names.emplace_back(std::invoke(column, row));
  }
  return names;
}

}  // namespace blitlens
