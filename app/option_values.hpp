#pragma once

#include <charconv>
#include <map>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "app/options.hpp"

namespace blitlens::app {

template <class Choice>
void add_choice(CLI::App& app, const std::string& name, Choice& choice,
                const std::map<std::string, Choice>& values, const std::string& help) {
  app.add_option_function<std::string>(
         name, [&choice, values](const std::string& value) { choice = values.at(value); }, help)
      ->check(CLI::IsMember(values))
      ->type_name("ONE OF");
}

/// In decimal. CLI11 would read 010 as 8.
template <class Number>
std::optional<Number> whole_number(std::string_view text) {
  Number number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && rest == text.end() && number >= 0 ? std::optional(number)
                                                                   : std::nullopt;
}

template <class Number>
Number parse_whole(std::string_view option, std::string_view text) {
  const std::optional<Number> number = whole_number<Number>(text);
  if (!number) {
    throw Error("{} takes a whole number from 0 up, not '{}'", option, text);
  }
  return *number;
}

/// Which stream, and what a file cannot say for itself.
void add_input_options(CLI::App& app, Input& input);
void add_colour_options(CLI::App& app, ColourOverride& colour);
void add_export_options(CLI::App& app, Options& options);

}  // namespace blitlens::app
