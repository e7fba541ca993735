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

/// Adds an option whose value is a key of `values` or one of `aliases`, matched without regard to
/// case. `aliases` must have static storage duration.
template <class Choice>
void add_choice(CLI::App& app, const std::string& name, Choice& choice,
                const std::map<std::string, Choice>& values, const std::string& help,
                std::span<const Alias> aliases = {}) {
  const auto to_canonical_name = [values, aliases](const std::string& typed) {
    for (const auto& [listed, value] : values) {
      if (is_same_name(listed, canonical_name(typed, aliases))) {
        return listed;
      }
    }
    return typed;
  };
  app.add_option_function<std::string>(
         name, [&choice, values](const std::string& value) { choice = values.at(value); }, help)
      ->check(CLI::IsMember(values))
      ->transform(to_canonical_name)
      ->type_name("ONE OF");
}

/// Parses a non-negative decimal integer. CLI11's own parser would read 010 as octal.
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

// Each throws an Error that names the option.
Size parse_size(std::string_view option, std::string_view text);
Ratio parse_frame_rate(std::string_view option, const std::string& text);
FrameOrTime parse_position(std::string_view option, std::string_view text);
/// Seconds, or a time such as 1:30 or 10m. It must be more than 0.
Duration parse_duration(std::string_view option, std::string_view text);

/// Adds an option with one value, which `take` gets. `type` is the value's name in the help.
CLI::Option* add_value(CLI::App& app, const char* option, const char* type, const char* help,
                       const std::function<void(const std::string&)>& take);
void add_no_audio(CLI::App& app, Options& options, const std::string& help);
/// Adds an option that takes a path. It expands ~/, which a shell leaves alone in --output=~/a.png.
CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& help);

/// Adds --stream, and the options that describe raw frames and image sequences.
void add_input_options(CLI::App& app, Input& input);
void add_colour_options(CLI::App& app, ColourOverride& colour);
/// Adds --display-range, --colormap, --exposure and --deinterlace.
void add_display_options(CLI::App& app, Options& options);

}  // namespace blitlens::app
