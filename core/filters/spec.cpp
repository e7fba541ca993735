#include "core/filters/spec.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/nearest_name.hpp"
#include "core/filters/kernel_file.hpp"

namespace blitlens {
namespace {

/// Takes the text before the first `separator` off the front, and that too. Without one, all.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// Only numbers can follow a path, so it reaches to the last kernel's extension. That is why a
/// comma in it needs no quoting.
std::string_view take_path(std::string_view& text) {
  for (std::string_view path = text;; path = path.substr(0, path.rfind(','))) {
    if (kernel_language_of(path) || path.find(',') == std::string_view::npos) {
      text.remove_prefix(std::min(path.size() + 1, text.size()));
      return path;
    }
  }
}

std::optional<double> read_value(const Parameter& parameter, std::string_view text) {
  if (parameter.choices.empty()) {
    return read_number(text);
  }
  const auto choice = std::ranges::find(parameter.choices, text);
  if (choice == parameter.choices.end()) {
    return std::nullopt;
  }
  return static_cast<double>(choice - parameter.choices.begin());
}

}  // namespace

Spec::Spec(std::string_view text) : name(take_until(':', text)) {
  const std::string file_prefix = fmt::format("{}=", kernel_file_key);
  while (!text.empty()) {
    if (name == kernel_filter_name && text.starts_with(file_prefix)) {
      text.remove_prefix(file_prefix.size());
      file = take_path(text);
    } else {
      std::string_view value = take_until(',', text);
      const std::string_view key = take_until('=', value);
      assignments.push_back({key, value});
    }
  }
}

Filter Spec::make_filter() const {
  if (name != kernel_filter_name) {
    return Filter(filter_kind_named(name));
  }
  if (file.empty()) {
    throw Error("kernel needs a file, as in kernel:file=edge.cl");
  }
  return Filter(read_kernel(file));
}

const FilterKind& filter_kind_named(std::string_view name) {
  const auto catalogue = filter_catalogue();
  const auto kind = std::ranges::find(catalogue, name, &FilterKind::name);
  if (kind == catalogue.end()) {
    auto names = names_in(catalogue, &FilterKind::name);
    names.push_back(kernel_filter_name);
    throw Error("there is no filter '{}'{}; there are {}", name, did_you_mean(name, names),
                fmt::join(names, ", "));
  }
  return *kind;
}

std::size_t parameter_named(const Filter& filter, std::string_view name) {
  const auto names = names_in(filter.parameters(), &Parameter::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw Error("{} has no parameter '{}'{}; it has {}{}", title_of(filter), name,
                did_you_mean(name, names), fmt::join(names, ", "), names.empty() ? "none" : "");
  }
  return found - names.begin();
}

void assign(Filter& filter, Spec::Assignment assignment) {
  const std::size_t index = parameter_named(filter, assignment.key);
  const Parameter& parameter = filter.parameters()[index];
  const std::optional<double> value = read_value(parameter, assignment.value);
  if (!value || !parameter.accepts(*value)) {
    reject_value(filter, parameter, assignment.value);
  }
  filter.set(index, *value);
}

void reject_value(const Filter& filter, const Parameter& parameter, std::string_view text) {
  throw Error("{}: {} must be {}, not '{}'{}", title_of(filter), parameter.name,
              parameter.describe(), text, did_you_mean(text, parameter.choices));
}

std::string title_of(const Filter& filter) {
  return filter.kernel() ? filter.kernel()->path.filename().string() : std::string(filter.name());
}

std::string value_text(const Parameter& parameter, double value) {
  return parameter.choices.empty()
             ? fmt::format("{}", value)
             : std::string(parameter.choices[static_cast<std::size_t>(value)]);
}

std::optional<double> read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_number = error == std::errc{} && rest == text.end() && std::isfinite(number);
  return is_number ? std::optional(number) : std::nullopt;
}

}  // namespace blitlens
