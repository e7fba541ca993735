#include "core/backends/gl/shader_library.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace blitlens::gl_compute {
namespace {

using TokenList = std::vector<std::string>;
using TokenSpan = std::span<const std::string>;

/// GLSL's keywords and built-in functions that make natural names in C.
constexpr auto reserved_names = std::to_array<std::string_view>(
    {"active", "buffer", "common", "distance", "filter", "flat", "half", "in", "input", "length",
     "mix", "out", "output", "patch", "sample", "shared", "smooth", "step"});

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_in_operator(char letter) {
  return std::string_view("+-*/%<>=!&|^").find(letter) != std::string_view::npos;
}

/// The length of the token, comment, preprocessor line or space at the start of `text`.
std::size_t length_of_first(std::string_view text) {
  if (text.starts_with("#ifdef __cplusplus")) {
    return text.find("#endif");
  }
  if (text.starts_with("/*")) {
    return text.find("*/") + 2;
  }
  const bool is_line = text.starts_with("//") || text.starts_with('#');
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const auto continues = [&](char last, char next) {
    if (is_line) {
      return next != '\n' || last == '\\';
    }
    if (is_number) {
      return is_in_name(next) || next == '.' || (last == 'e' && (next == '-' || next == '+'));
    }
    return is_in_name(last) ? is_in_name(next) : is_in_operator(last) && is_in_operator(next);
  };
  std::size_t length = 1;
  while (length < text.size() && continues(text[length - 1], text[length])) {
    ++length;
  }
  return length;
}

TokenList tokens_of(std::string_view text) {
  TokenList tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, length_of_first(text));
    if (std::isspace(static_cast<unsigned char>(token[0])) == 0 && token[0] != '#' &&
        !token.starts_with("//") && !token.starts_with("/*")) {
      tokens.emplace_back(token);
    }
    text.remove_prefix(token.size());
  }
  return tokens;
}

/// The index after the token at `start`, or after its closing bracket if it opens one.
std::size_t end_of(TokenSpan tokens, std::size_t start) {
  int depth = 0;
  for (std::size_t index = start; index < tokens.size(); ++index) {
    const std::string& token = tokens[index];
    depth += token == "(" || token == "[" || token == "{" ? 1 : 0;
    depth -= token == ")" || token == "]" || token == "}" ? 1 : 0;
    if (depth == 0) {
      return index + 1;
    }
  }
  return tokens.size();
}

/// Splits tokens at each `separator` that is outside brackets, and after each function's body.
std::vector<TokenSpan> split_at(std::string_view separator, TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  for (std::size_t start = 0, index = 0; index < tokens.size();) {
    const bool is_separator = tokens[index] == separator;
    const bool is_body = tokens[index] == "{" && index > 0 && tokens[index - 1] == ")";
    index = end_of(tokens, index);
    if (is_separator || is_body || index == tokens.size()) {
      parts.push_back(tokens.subspan(start, index - start - (is_separator ? 1 : 0)));
      start = index;
    }
  }
  return parts;
}

std::size_t index_of(std::string_view token, TokenSpan tokens) {
  return std::ranges::find(tokens, token) - tokens.begin();
}

/// What is inside the first pair of brackets of this kind.
TokenSpan inside(std::string_view bracket, TokenSpan tokens) {
  const std::size_t start = index_of(bracket, tokens);
  return tokens.subspan(start + 1, end_of(tokens, start) - start - 2);
}

bool is_function(TokenSpan definition) {
  const std::size_t body = index_of("{", definition);
  return body < definition.size() && definition[body - 1] == ")";
}

/// A buffer block goes by the name of its one member.
std::string name_of(TokenSpan definition) {
  if (is_function(definition)) {
    return definition[index_of("(", definition) - 1];
  }
  if (definition.front() == "struct") {
    return definition[1];
  }
  return definition[index_of(definition.front() == "const" ? "=" : "[", definition) - 1];
}

std::string text_of(TokenSpan tokens) {
  return fmt::format("{}", fmt::join(tokens, " "));
}

std::string enum_in_glsl(TokenSpan definition) {
  std::string text;
  std::string next_value = "0";
  for (const TokenSpan constant : split_at(",", inside("{", definition))) {
    text += fmt::format("const int {} = {};", constant[0],
                        constant.size() > 1 ? text_of(constant.subspan(2)) : next_value);
    next_value = constant[0] + " + 1";
  }
  return text;
}

std::string parameter_in_glsl(TokenSpan parameter) {
  const std::string& last = parameter.back();
  if (parameter.front() == "GLOBAL") {
    return "int unused_" + last;
  }
  if (const std::size_t star = index_of("*", parameter); star < parameter.size()) {
    return fmt::format("{0} {1} {2}[{2}_length]", parameter.front() == "const" ? "" : "inout",
                       parameter[star - 1], last);
  }
  if (parameter.size() > 3 && parameter[2] == "[" && parameter[3] == "]") {
    return fmt::format("inout {0} {1}[{1}_length {2}", parameter[0], parameter[1],
                       text_of(parameter.subspan(3)));
  }
  return text_of(parameter);
}

std::string function_in_glsl(TokenSpan definition) {
  std::vector<std::string> parameters;
  std::ranges::transform(split_at(",", inside("(", definition)), std::back_inserter(parameters),
                         parameter_in_glsl);
  return fmt::format("{}({}) {{ {} }}", text_of(definition.first(index_of("(", definition))),
                     fmt::join(parameters, ", "), text_of(inside("{", definition)));
}

/// Rewrites casts, reserved names, and the words that C puts before types and functions.
TokenList with_glsl_words(TokenList tokens) {
  TokenList result;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const auto ahead = [&](std::size_t count) {
      return index + count < tokens.size() ? std::string_view(tokens[index + count]) : "";
    };
    if (ahead(0) == "(" && (ahead(1) == "int" || ahead(1) == "uint") && ahead(2) == ")") {
      std::size_t end = end_of(tokens, index + 3);
      while (tokens.at(end) == "(" || tokens[end] == "[" || tokens[end] == ".") {
        end = end_of(tokens, tokens[end] == "." ? end + 1 : end);
      }
      const auto cast = tokens.begin() + static_cast<std::ptrdiff_t>(index);
      std::iter_swap(cast, cast + 1);
      std::rotate(cast + 2, cast + 3, tokens.begin() + static_cast<std::ptrdiff_t>(end));
    }
    const bool names_type =
        (ahead(0) == "struct" || ahead(0) == "enum") && ahead(1) != "{" && ahead(2) != "{";
    if (!names_type && ahead(0) != "DEVICE") {
      result.push_back(tokens[index] +
                       (std::ranges::count(reserved_names, ahead(0)) > 0 ? "_" : ""));
    }
  }
  return result;
}

}  // namespace

void ShaderLibrary::add_c(std::string_view source) {
  const Tokens tokens = with_glsl_words(tokens_of(source));
  for (const TokenSpan definition : split_at(";", tokens)) {
    if (is_function(definition)) {
      add_glsl(function_in_glsl(definition));
    } else if (definition.front() == "enum") {
      add_glsl(enum_in_glsl(definition));
    } else if (definition.front() == "typedef" && definition[1] == "struct") {
      add_glsl(
          fmt::format("struct {} {{ {} }};", definition.back(), text_of(inside("{", definition))));
    } else {
      add_glsl(text_of(definition));
    }
  }
}

void ShaderLibrary::add_glsl(std::string_view source) {
  const Tokens tokens = tokens_of(source);
  for (const TokenSpan definition : split_at(";", tokens)) {
    definitions_[name_of(definition)] = {definition.begin(), definition.end()};
  }
}

std::string ShaderLibrary::link(std::string_view glsl) const {
  ShaderLibrary own;
  own.add_glsl(glsl);
  std::string text;
  std::set<std::string> linked;
  const std::function<void(const std::string&, bool)> add = [&](const std::string& name,
                                                                bool is_called) {
    const auto& definitions = own.definitions_.contains(name) ? own.definitions_ : definitions_;
    const auto found = definitions.find(name);
    // A local variable may have the name of a function.
    if (found == definitions.end() || linked.contains(name) ||
        (!is_called && is_function(found->second))) {
      return;
    }
    linked.insert(name);
    const Tokens& tokens = found->second;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      add(tokens[index], index + 1 < tokens.size() && tokens[index + 1] == "(");
    }
    text += text_of(tokens) + (is_function(tokens) ? "\n" : ";\n");
  };
  add("main", true);
  return text;
}

std::string ShaderLibrary::struct_from_words(const std::string& type, std::string_view words,
                                             int first) const {
  int next = 4 * first;
  return read_words(type, words, next);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the structs are nested
std::string ShaderLibrary::read_words(const std::string& type, std::string_view words,
                                      int& next) const {
  if (type == "int" || type == "float") {
    const std::string word = fmt::format("{}[{}][{}]", words, next / 4, next % 4);
    ++next;
    return type == "int" ? word : fmt::format("intBitsToFloat({})", word);
  }
  std::vector<std::string> members;
  for (const TokenSpan member : split_at(";", inside("{", definitions_.at(type)))) {
    const bool is_array = member.back() == "]";
    const int count = is_array ? std::stoi(definitions_.at(member[3]).back()) : 1;
    std::vector<std::string> elements(count);
    for (std::string& element : elements) {
      element = read_words(member[0], words, next);
    }
    members.push_back(is_array
                          ? fmt::format("{}[{}]({})", member[0], count, fmt::join(elements, ", "))
                          : elements[0]);
  }
  return fmt::format("{}({})", type, fmt::join(members, ", "));
}

}  // namespace blitlens::gl_compute
