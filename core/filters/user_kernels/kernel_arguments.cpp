#include "core/filters/user_kernels/kernel_arguments.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/nearest_name.hpp"
#include "core/base/typed_text.hpp"

namespace blitlens {
namespace {

using Tokens = std::span<const std::string_view>;
using ArgumentNames = std::vector<std::string_view>;

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// Splits source code into words and single punctuation marks, skipping comments and strings.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text[0] == '"') {
      while (length < text.size() && text[length] != '"' && text[length] != '\n') {
        length += text[length] == '\\' ? 2 : 1;
      }
      ++length;
    } else if (is_word_character(text[0])) {
      length = std::ranges::find_if_not(text, is_word_character) - text.begin();
      tokens.push_back(text.substr(0, length));
    } else if (text[0] > ' ' && text[0] != '\\') {
      tokens.push_back(text.substr(0, 1));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

/// Consumes an argument list up to its closing bracket, and returns the arguments' names. An
/// argument that is not a type and a name, such as a macro, gets an empty name.
ArgumentNames take_argument_names(Tokens& tokens) {
  ArgumentNames names(1);
  int words = 0;
  bool is_default_value = false;
  for (int depth = 0; !tokens.empty() && depth >= 0; tokens = tokens.subspan(1)) {
    const std::string_view token = tokens.front();
    if (token == "(" || token == ")") {
      depth += token == "(" ? 1 : -1;
    } else if (depth == 0 && token == ",") {
      names.emplace_back();
      words = 0;
      is_default_value = false;
    } else if (depth == 0 && token == "=") {
      is_default_value = true;
    } else if (depth == 0 && !is_default_value && is_word_character(token[0]) &&
               token != "__attribute__") {
      names.back() = words > 0 ? token : "";
      ++words;
    }
  }
  return names;
}

/// The last `count` arguments of each definition of `filter`. With #if there can be several.
std::set<ArgumentNames> defined_arguments(Tokens tokens, std::size_t count) {
  std::set<ArgumentNames> found;
  while (tokens.size() > 2) {
    // A ")" before `filter` ends an attribute such as __launch_bounds__(128).
    if ((tokens[0] != "void" && tokens[0] != ")") || tokens[1] != "filter" || tokens[2] != "(") {
      tokens = tokens.subspan(1);
      continue;
    }
    tokens = tokens.subspan(3);
    const ArgumentNames names = take_argument_names(tokens);
    if (!tokens.empty() && tokens[0] != ";" && names.size() > count) {
      const Tokens last = Tokens(names).last(count);
      if (std::ranges::none_of(last, &std::string_view::empty)) {
        found.emplace(last.begin(), last.end());
      }
    }
  }
  return found;
}

/// The fallback for a function whose arguments come from a macro: finds each list such as `float a,
/// float b` that names all the parameters.
std::set<ArgumentNames> listed_arguments(Tokens tokens, const ArgumentNames& parameters) {
  std::set<ArgumentNames> found;
  ArgumentNames list;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == "float" && std::ranges::count(parameters, tokens[i + 1]) > 0) {
      ++i;
      list.push_back(tokens[i]);
      if (list.size() == parameters.size() && std::ranges::is_permutation(list, parameters)) {
        found.insert(list);
      }
    } else if (tokens[i] != "," && tokens[i] != "const") {
      list.clear();
    }
  }
  return found;
}

/// A partial matching of function arguments to parameters. "Free" means not matched yet.
class Binding {
 public:
  Binding(ArgumentNames arguments, ArgumentNames parameters)
      : arguments_(std::move(arguments)),
        parameters_(std::move(parameters)),
        parameter_of_(arguments_.size()),
        is_taken_(arguments_.size()) {}

  /// Pairs each free argument with the free parameter that it fits, if there is exactly one.
  void pair_by(bool (*fits)(std::string_view argument, std::string_view parameter)) {
    for (const std::size_t argument : free_arguments()) {
      std::vector<std::size_t> fitting = free_parameters();
      std::erase_if(fitting, [&](std::size_t parameter) {
        return !fits(arguments_[argument], parameters_[parameter]);
      });
      if (fitting.size() == 1) {
        parameter_of_[argument] = fitting[0];
        is_taken_[fitting[0]] = true;
      }
    }
  }

  bool is_complete() const { return free_arguments().empty(); }

  /// Matches the remaining arguments and parameters by position, and returns each argument's
  /// parameter index. Throws if several remain and the matches by name contradict that order.
  std::vector<std::size_t> finish() const {
    const std::vector<std::size_t> rest = free_parameters();
    std::vector<std::size_t> order;
    order.reserve(parameter_of_.size());
    for (auto next = rest.begin(); const std::optional<std::size_t>& parameter : parameter_of_) {
      order.push_back(parameter ? *parameter : *next++);
    }
    if (rest.size() > 1 && !std::ranges::is_sorted(order)) {
      throw Error(
          "the param lines ({}) are in another order than the arguments ({}), and no argument is "
          "called '{}'; give each argument the name of its param",
          fmt::join(parameters_, ", "), fmt::join(arguments_, ", "), parameters_[rest[0]]);
    }
    return order;
  }

 private:
  std::vector<std::size_t> indices_where(const auto& holds) const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (holds(i)) {
        indices.push_back(i);
      }
    }
    return indices;
  }
  std::vector<std::size_t> free_arguments() const {
    return indices_where([this](std::size_t i) { return !parameter_of_[i]; });
  }
  std::vector<std::size_t> free_parameters() const {
    return indices_where([this](std::size_t i) { return !is_taken_[i]; });
  }

  ArgumentNames arguments_;
  ArgumentNames parameters_;
  std::vector<std::optional<std::size_t>> parameter_of_;
  std::vector<bool> is_taken_;
};

std::vector<std::size_t> order_for(const ArgumentNames& arguments,
                                   const ArgumentNames& parameters) {
  Binding binding(arguments, parameters);
  binding.pair_by([](std::string_view one, std::string_view other) { return one == other; });
  binding.pair_by(is_same_name);

  // A substring match, such as p_gain or gainValue for gain, is weaker evidence, so it is used only
  // if it matches every remaining argument.
  Binding by_parts = binding;
  by_parts.pair_by([](std::string_view argument, std::string_view parameter) {
    return parameter.size() >= 3 &&
           lower_case(argument).find(lower_case(parameter)) != std::string::npos;
  });
  return by_parts.is_complete() ? by_parts.finish() : binding.finish();
}

}  // namespace

std::vector<std::size_t> bind_arguments(std::string_view text,
                                        std::span<const Parameter> parameters) {
  std::vector<std::size_t> line_order(parameters.size());
  std::iota(line_order.begin(), line_order.end(), 0);
  if (parameters.size() < 2) {
    return line_order;
  }
  const std::vector<std::string_view> tokens = tokens_of(text);
  const ArgumentNames names = names_in(parameters, &Parameter::name);
  std::set<ArgumentNames> candidates = defined_arguments(tokens, names.size());
  if (candidates.empty()) {
    candidates = listed_arguments(tokens, names);
  }
  std::set<std::vector<std::size_t>> orders;
  for (const ArgumentNames& arguments : candidates) {
    orders.insert(order_for(arguments, names));
    if (orders.size() > 1) {
      throw Error(
          "the kernel declares the arguments {} in more than one order; use the same everywhere",
          fmt::join(names, ", "));
    }
  }
  return orders.empty() ? line_order : *orders.begin();
}

}  // namespace blitlens
