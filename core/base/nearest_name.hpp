#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace blitlens {

/// " (did you mean 'sobel'?)", to follow the wrong name in a message. Empty if none is like it.
std::string did_you_mean(std::string_view wrong, std::span<const std::string_view> names);

/// One column of a table.
std::vector<std::string_view> names_in(const auto& table, auto column) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) {
    names.emplace_back(std::invoke(column, row));
  }
  return names;
}

}  // namespace blitlens
