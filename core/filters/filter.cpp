#include "core/filters/filter.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>
#include <utility>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

/// The text before and after the first `separator`; without one, all of it and nothing.
std::pair<std::string_view, std::string_view> split(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) {
    return {text, {}};
  }
  return {text.substr(0, at), text.substr(at + 1)};
}

template <class Table>
std::string names_in(const Table& table) {
  std::string names;
  for (const auto& row : table) {
    names.append(names.empty() ? "" : ", ").append(row.name);
  }
  return names.empty() ? "none" : names;
}

[[noreturn]] void reject(const Filter& filter, const Parameter& parameter, std::string_view value) {
  throw Error("{}: {} must be {}, not '{}'", filter.name(), parameter.name, parameter.describe(),
              value);
}

void assign(Filter& filter, std::string_view assignment) {
  const auto [key, text] = split(assignment, '=');
  const FilterKind& kind = *filter.kind();
  const auto parameter = std::ranges::find(kind.parameters, key, &Parameter::name);
  if (parameter == kind.parameters.end()) {
    throw Error("{} has no parameter '{}'; it has {}", kind.name, key, names_in(kind.parameters));
  }
  double value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || rest != text.end()) {
    reject(filter, *parameter, text);
  }
  filter.set(parameter - kind.parameters.begin(), value);
}

}  // namespace

Filter::Filter(const FilterKind& kind) : kind_(&kind) {
  reset();
}

Filter::Filter(SharedKernelSource kernel) : kernel_(std::move(kernel)) {
  reset();
}

void Filter::reset() {
  values_.clear();
  for (const Parameter& parameter : parameters()) {
    values_.push_back(parameter.initial);
  }
}

Filter Filter::parse(std::string_view spec) {
  auto [name, assignments] = split(spec, ':');
  const auto catalogue = filter_catalogue();
  const auto kind = std::ranges::find(catalogue, name, &FilterKind::name);
  if (kind == catalogue.end()) {
    throw Error("there is no filter '{}'; there are {}", name, names_in(catalogue));
  }
  Filter filter(*kind);
  while (!assignments.empty()) {
    const auto [first, rest] = split(assignments, ',');
    assign(filter, first);
    assignments = rest;
  }
  return filter;
}

std::string Filter::spec() const {
  std::string spec(name());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    spec += fmt::format("{}{}={}", i == 0 ? ':' : ',', parameters()[i].name, values_[i]);
  }
  return spec;
}

void Filter::set(std::size_t parameter, double value) {
  const Parameter& rules = parameters()[parameter];
  if (!rules.accepts(value)) {
    reject(*this, rules, fmt::format("{}", value));
  }
  values_[parameter] = value;
}

Filter Filter::with_kernel(SharedKernelSource kernel) const {
  Filter other(std::move(kernel));
  for (std::size_t i = 0; const Parameter& parameter : other.parameters()) {
    const auto own = std::ranges::find(parameters(), parameter.name, &Parameter::name);
    if (own != parameters().end() && parameter.accepts(values_[own - parameters().begin()])) {
      other.values_[i] = values_[own - parameters().begin()];
    }
    ++i;
  }
  return other;
}

bool looks_back(const FilterChain& chain) {
  return std::ranges::any_of(chain, [](const Filter& filter) {
    return filter.kind() != nullptr && filter.kind()->looks_back;
  });
}

std::string chain_text(const FilterChain& chain) {
  std::string text;
  for (const Filter& filter : chain) {
    text.append(text.empty() ? "" : " ").append(filter.spec());
  }
  return text;
}

}  // namespace blitlens
