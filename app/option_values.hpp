#pragma once

#include <charconv>
#include <map>
#include <optional>
#include <span>
#include <string>

#include <CLI/CLI.hpp>

#include "app/options.hpp"
#include "core/base/typed_text.hpp"

namespace blitlens::app {

/// An option that takes one of some names, in any case, or an alias of one. `aliases` has to be in
/// static storage.
template <class Choice>
void add_choice(CLI::App& app, const std::string& name, Choice& choice,
                const std::map<std::string, Choice>& values, const std::string& help,
                std::span<const Alias> aliases = {}) {
  const auto spell_as_listed = [values, aliases](const std::string& typed) {
    for (const auto& [listed, value] : values) {
      if (is_same_name(listed, usual_name(typed, aliases))) {
        return listed;
      }
    }
    return typed;
  };
  app.add_option_function<std::string>(
         name, [&choice, values](const std::string& value) { choice = values.at(value); }, help)
      ->check(CLI::IsMember(values))
      ->transform(spell_as_listed)
      ->type_name("ONE OF");
}

/// In decimal. CLI11 would read 010 as 8.
template <class Number>
std::optional<Number> whole_number(std::string_view text) {
  text = trimmed(text);
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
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

/// An option whose value is a file's name. A shell does not expand the ~/ in --output=~/a.png.
CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& help);

/// Which stream, and what a file cannot say for itself.
void add_input_options(CLI::App& app, Input& input);
void add_colour_options(CLI::App& app, ColourOverride& colour);
void add_export_options(CLI::App& app, Options& options);

}  // namespace blitlens::app
