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
#include "core/base/typed_text.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "core/image/region.hpp"

namespace blitlens {
namespace {

/// Returns the text before the first `separator`, and removes both from `text`. Takes all of `text`
/// if there is no separator.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// Removes a kernel's path from the front of `text` and returns it. Only numbers and a region can
/// follow, so the path extends to the last .cu or .cl, and commas in it need no quoting.
std::string_view take_path(std::string_view& text) {
  for (std::string_view path = text;; path = path.substr(0, path.rfind(','))) {
    if (kernel_language_of(trimmed(path)) || path.find(',') == std::string_view::npos) {
      text.remove_prefix(std::min(path.size() + 1, text.size()));
      return trimmed(path);
    }
  }
}

/// Whether `key` introduces the kernel's path. A param may be called "File", but has a numeric
/// value.
bool is_file_key(std::string_view key, std::string_view rest) {
  return key == kernel_file_key ||
         (lower_case(key) == kernel_file_key && !read_number(take_until(',', rest)));
}

/// Detects a repeated file key. `take_path` reads "file=a.cl,file=b.cl" as a single path, which
/// does not exist.
bool names_a_second_file(std::string_view path) {
  if (std::error_code absent; exists(expand_home(path), absent)) {
    return false;
  }
  for (take_until(',', path); !path.empty();) {
    std::string_view assignment = take_until(',', path);
    if (lower_case(trimmed(take_until('=', assignment))) == kernel_file_key) {
      return true;
    }
  }
  return false;
}

std::optional<double> read_value(const Parameter& parameter, std::string_view text) {
  if (parameter.choices.empty()) {
    return read_number(text);
  }
  const std::optional<std::size_t> choice = find_name(parameter.choices, text);
  if (!choice) {
    return std::nullopt;
  }
  return static_cast<double>(*choice);
}

}  // namespace

Spec::Spec(std::string_view text) : name(trimmed(take_until(':', text))) {
  while (!text.empty()) {
    std::string_view rest = text;
    const std::string_view first_key = trimmed(take_until('=', rest));
    if (is_same_name(name, kernel_filter_name) && is_file_key(first_key, rest)) {
      text = rest;
      files.push_back(take_path(text));
    } else if (std::string_view value = take_until(',', text); !trimmed(value).empty()) {
      const std::string_view key = trimmed(take_until('=', value));
      assignments.push_back({key, trimmed(value)});
    }
  }
}

Filter Spec::make_filter() const {
  const bool is_kernel = is_same_name(name, kernel_filter_name);
  if (is_kernel && (files.empty() || files[0].empty())) {
    throw Error("kernel needs a file, as in kernel:file=edge.cl");
  }
  if (is_kernel && (files.size() > 1 || names_a_second_file(files[0]))) {
    throw Error("kernel: '{}' is given twice", kernel_file_key);
  }
  Filter filter =
      is_kernel ? Filter(read_kernel(expand_home(files[0]))) : Filter(filter_kind_named(name));
  std::vector<std::string_view> keys;
  for (const Assignment& assignment : assignments) {
    if (!assigns_region(filter, assignment)) {
      keys.push_back(assignment.key);
    }
  }
  if (assignments.size() - keys.size() > 1) {
    throw Error("{}: '{}' is given twice; for several regions, repeat the filter", title_of(filter),
                region_key);
  }
  reject_repeated_keys(filter, keys);
  return filter;
}

const FilterKind& filter_kind_named(std::string_view name) {
  const auto catalogue = filter_catalogue();
  auto names = names_in(catalogue, &FilterKind::name);
  const std::optional<std::size_t> kind = find_name(names, name);
  if (!kind) {
    names.push_back(kernel_filter_name);
    throw Error("there is no filter '{}'{}; there are {}", name, did_you_mean(name, names),
                fmt::join(names, ", "));
  }
  return catalogue[*kind];
}

void reject_repeated_keys(const Filter& filter, std::span<const std::string_view> keys) {
  const auto names = names_in(filter.parameters(), &Parameter::name);
  std::vector<bool> is_given(names.size());
  for (const std::string_view key : keys) {
    if (const std::optional<std::size_t> index = find_name(names, key)) {
      if (is_given[*index]) {
        throw Error("{}: '{}' is given twice", title_of(filter), names[*index]);
      }
      is_given[*index] = true;
    }
  }
}

std::size_t parameter_named(const Filter& filter, std::string_view name) {
  const auto names = names_in(filter.parameters(), &Parameter::name);
  const std::optional<std::size_t> found = find_name(names, name);
  if (!found) {
    auto keys = names;
    keys.push_back(region_key);
    throw Error("{} has no parameter '{}'{}; it has {}{}", title_of(filter), name,
                did_you_mean(name, keys), fmt::join(names, ", "), names.empty() ? "none" : "");
  }
  return *found;
}

bool assigns_region(const Filter& filter, Spec::Assignment assignment) {
  if (!is_same_name(assignment.key, region_key)) {
    return false;
  }
  const bool is_param =
      find_name(names_in(filter.parameters(), &Parameter::name), assignment.key).has_value();
  return !is_param || (!read_number(assignment.value) &&
                       assignment.value.find_first_of("xX+") != std::string_view::npos);
}

void assign(Filter& filter, Spec::Assignment assignment) {
  if (assigns_region(filter, assignment)) {
    filter.set_region(parse_rect(assignment.value, region_title(filter)));
    return;
  }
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

std::string region_title(const Filter& filter) {
  return fmt::format("{}: {}", title_of(filter), region_key);
}

std::string value_text(const Parameter& parameter, double value) {
  return parameter.choices.empty()
             ? fmt::format("{}", value)
             : std::string(parameter.choices[static_cast<std::size_t>(value)]);
}

std::optional<double> read_number(std::string_view text) {
  text = trimmed(text);
  constexpr std::string_view printed_minus = "\u2212";
  const double sign = text.starts_with(printed_minus) ? -1 : 1;
  if (sign < 0 || text.starts_with('+')) {
    text.remove_prefix(sign < 0 ? printed_minus.size() : 1);
    if (text.starts_with('-')) {
      return std::nullopt;
    }
  }
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_number = error == std::errc{} && rest == text.end() && std::isfinite(number);
  return is_number ? std::optional(sign * number) : std::nullopt;
}

}  // namespace blitlens
