#include <array>
#include <cmath>

#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/filters/preset.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"
#include "tests/properties/properties.hpp"

namespace blitlens::test {
namespace {

double any_value_of(const Parameter& parameter) {
  if (parameter.values == Values::real) {
    return any_real(parameter.minimum, parameter.maximum);
  }
  const int stride = parameter.values == Values::odd ? 2 : 1;
  const int steps = static_cast<int>(parameter.maximum - parameter.minimum) / stride;
  return parameter.minimum + (stride * any_between(0, steps));
}

/// Formats `value` in a randomly chosen notation that loses no precision.
std::string any_spelling(double value) {
  const std::array ways{fmt::format("{}", value), fmt::format("{:.17e}", value),
                        fmt::format("{:+.17g}", value)};
  return any_of<std::string>(ways);
}

Filter any_filter() {
  Filter filter(any_of(filter_catalogue()));
  for (std::size_t i = 0; const Parameter& parameter : filter.parameters()) {
    filter.set(i++, any_value_of(parameter));
  }
  return filter;
}

RC_GTEST_PROP(SpecProperties, AValueMayBeGivenOnceAndTheRestAreDefaults, ()) {
  const FilterKind& kind = any_of(filter_catalogue());
  std::map<std::string, double> given;
  std::vector<std::string> assignments;
  for (int n = kind.parameters.empty() ? 0 : any_between(0, 3); n > 0; --n) {
    const auto& parameter = any_of<Parameter>(kind.parameters);
    const double value = given[parameter.name] = any_value_of(parameter);
    assignments.push_back(parameter.name + '=' +
                          (parameter.choices.empty()
                               ? any_spelling(value)
                               : std::string(parameter.choices[std::lround(value)])));
  }
  const std::string spec = fmt::format("{}:{}", kind.name, fmt::join(assignments, ","));
  if (given.size() < assignments.size()) {
    RC_ASSERT_THROWS_AS(Filter::parse(spec), Error);
    return;
  }
  const Filter filter = Filter::parse(spec);
  RC_ASSERT(filter.name() == kind.name);
  for (std::size_t i = 0; const Parameter& parameter : kind.parameters) {
    const double expected = given.try_emplace(parameter.name, parameter.initial).first->second;
    const double value = filter.values()[i++];
    RC_ASSERT(value == expected);
  }
}

RC_GTEST_PROP(SpecProperties, AValueOutsideItsRangeOrBetweenItsStepsIsRefused, ()) {
  const FilterKind& kind = any_of(filter_catalogue());
  RC_PRE(!kind.parameters.empty());
  const auto& parameter = any_of<Parameter>(kind.parameters);
  std::vector wrong{std::nextafter(parameter.minimum, -1e9),
                    std::nextafter(parameter.maximum, 1e9)};
  if (parameter.values != Values::real) {
    wrong.push_back(any_value_of(parameter) + (parameter.values == Values::odd ? 1 : 0.5));
  }
  for (const double value : wrong) {
    RC_ASSERT_THROWS_AS(Filter::parse(fmt::format("{}:{}={}", kind.name, parameter.name, value)),
                        Error);
  }
}

RC_GTEST_PROP(SpecProperties, SpecsAndPresetsReadBackExactly, ()) {
  Preset preset;
  for (int n = any_between(0, 6); n > 0; --n) {
    const Filter filter = any_filter();
    RC_ASSERT(Filter::parse(filter.spec()) == filter);
    preset.push_back({filter, any_flag() && !needs_previous({filter})});
  }
  RC_ASSERT(parse_preset(preset_json(preset, "any.json"), "any.json") == preset);
}

RC_GTEST_PROP(SpecProperties, ParamLinesAreFoundAmongOthersWithAnyLineEnds, ()) {
  const std::array<std::string, 3> ends{"\n", "\r\n", "\r"};
  const std::array<std::string, 5> others{"", "int x; // param no 1 0 2", "/* // param no 1 0 2 */",
                                          "/*\n// param no 1 0 2\n*/", "// param is a word"};
  std::string text;
  std::vector<std::array<double, 3>> declared;
  for (int n = any_between(0, 5); n > 0; --n) {
    const double low = any_real(-1e3, 1e3);
    const double high = any_real(low, 1e6);
    const double initial = any_real(low, high);
    declared.push_back({initial, low, high});
    text += any_of<std::string>(others) + any_of<std::string>(ends);
    text += fmt::format("{}param p{}\t{} {}  {}", any_flag() ? "//" : " // ", n,
                        any_spelling(initial), any_spelling(low), any_spelling(high));
    text += any_of<std::string>(ends);
  }
  std::vector<std::array<double, 3>> found;
  const SharedKernelSource kernel = parse_kernel(text, "any.cl");
  for (const Parameter& parameter : kernel->parameters) {
    found.push_back({parameter.initial, parameter.minimum, parameter.maximum});
  }
  RC_ASSERT(found == declared);
}

}  // namespace
}  // namespace blitlens::test
