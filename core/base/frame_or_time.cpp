#include "core/base/frame_or_time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

/// Removes the characters in `allowed` from the start of `text`, and returns them.
std::string_view take_leading(std::string_view& text, std::string_view allowed) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
  text = trimmed(text.substr(taken.size()));
  return taken;
}

template <class Number>
std::optional<Number> take_unsigned(std::string_view& text, std::string_view allowed) {
  const std::string_view digits = take_leading(text, allowed);
  Number number = 0;
  const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc{} && rest == digits.end() ? std::optional(number) : std::nullopt;
}

/// Reads [[hours:]minutes:]seconds. Only the first field may reach 60.
std::optional<double> seconds_on_clock(std::string_view text) {
  double seconds = 0;
  for (int field = 0; field < 3; ++field) {
    const bool is_last = text.find(':') == std::string_view::npos;
    const auto number = take_unsigned<double>(text, is_last ? "0123456789." : "0123456789");
    if (!number || (field > 0 && *number >= 60) || take_leading(text, ":").size() > 1) {
      return std::nullopt;
    }
    seconds = (seconds * 60) + *number;
    if (is_last) {
      return text.empty() ? std::optional(seconds) : std::nullopt;
    }
  }
  return std::nullopt;
}

/// Reads numbers that each have a unit, from the longest unit down, such as "1m 30s".
std::optional<double> seconds_in_units(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr auto units = std::to_array<Unit>({{"h", 3600},
                                              {"m", 60},
                                              {"min", 60},
                                              {"s", 1},
                                              {"sec", 1},
                                              {"second", 1},
                                              {"seconds", 1},
                                              {"ms", 1e-3}});
  std::optional<double> seconds;
  for (double previous = HUGE_VAL; !text.empty();) {
    const auto number = take_unsigned<double>(text, "0123456789.");
    const auto* unit = std::ranges::find(units, take_leading(text, "cdehimnos"), &Unit::first);
    if (!number || unit == units.end() || unit->second >= previous) {
      return std::nullopt;
    }
    previous = unit->second;
    seconds = seconds.value_or(0) + (*number * unit->second);
  }
  return seconds;
}

}  // namespace

std::optional<FrameOrTime> parse_frame_or_time(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  text = lower;
  if (text.find_first_not_of("+0123456789") == std::string_view::npos) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    const auto number = take_unsigned<std::int64_t>(text, "0123456789");
    return text.empty() ? number : std::nullopt;
  }
  const bool has_units = text.find_first_of("hms") != std::string_view::npos;
  const std::optional<double> seconds = has_units ? seconds_in_units(text) : seconds_on_clock(text);
  constexpr double longest = 1e9;  // 31 years, so that sums of times cannot overflow
  if (!seconds || *seconds > longest) {
    return std::nullopt;
  }
  return std::chrono::round<Duration>(std::chrono::duration<double>(*seconds));
}

std::string time_text(Duration time) {
  const std::chrono::hh_mm_ss parts(std::chrono::round<std::chrono::milliseconds>(time));
  const auto hours = parts.hours().count();
  const auto minutes = parts.minutes().count();
  return fmt::format("{}:{:02}.{:03}",
                     hours > 0 ? fmt::format("{}:{:02}", hours, minutes) : std::to_string(minutes),
                     parts.seconds().count(), parts.subseconds().count());
}

std::string position_text(const FrameOrTime& position) {
  const auto* time = std::get_if<Duration>(&position);
  return time != nullptr ? time_text(*time)
                         : fmt::format("frame {}", std::get<std::int64_t>(position));
}

}  // namespace blitlens
