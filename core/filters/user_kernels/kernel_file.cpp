#include "core/filters/user_kernels/kernel_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <utility>

#include "core/base/text_file.hpp"
#include "core/base/typed_text.hpp"
#include "core/filters/spec.hpp"
#include "core/filters/user_kernels/kernel_arguments.hpp"

namespace blitlens {
namespace {

/// Each param becomes a slider and a kernel argument. OpenCL guarantees space for no more floats.
constexpr std::size_t max_params = 240;

std::string with_unix_line_ends(std::string_view text) {
  std::string lines;
  for (char previous = 0; const char c : text) {
    if (previous != '\r' || c != '\n') {
      lines += c == '\r' ? '\n' : c;
    }
    previous = c;
  }
  return lines;
}

/// Code that is copied from a web page often has no-break spaces, which compilers reject.
std::string with_plain_spaces(std::string text) {
  constexpr std::string_view no_break_space = "\u00a0";
  for (auto at = text.find(no_break_space); at != std::string::npos;
       at = text.find(no_break_space, at)) {
    text.replace(at, no_break_space.size(), 1, ' ');
  }
  return text;
}

/// The words of a whole-line comment, up to any second "//". Empty for other lines.
std::vector<std::string> comment_words(const std::string& line) {
  const std::size_t slashes = line.find("//");
  if (slashes == std::string::npos || slashes != line.find_first_not_of(" \t")) {
    return {};
  }
  const std::string comment = line.substr(slashes + 2);
  std::istringstream text(comment.substr(0, comment.find("//")));
  std::vector<std::string> words;
  for (std::string word; text >> word;) {
    if (!trimmed(word).empty()) {
      words.emplace_back(trimmed(word));
    }
  }
  return words;
}

/// Whether a block comment is open at the end of a line, given whether one was at its start.
bool ends_in_block_comment(std::string_view line, bool is_open) {
  for (; !line.empty() && (is_open || !line.starts_with("//")); line.remove_prefix(1)) {
    if (line.starts_with(is_open ? "*/" : "/*")) {
      is_open = !is_open;
      line.remove_prefix(1);
    }
  }
  return is_open;
}

/// Tells a param line, even a mistyped one, from an ordinary comment that begins with "param".
/// After the name, a param line has three numbers, or mostly numbers.
bool looks_like_param_line(std::span<const std::string> words) {
  if (words.size() < 3 || (lower_case(words[0]) != "param" && lower_case(words[0]) != "param:")) {
    return false;
  }
  const auto has_digit = [](const std::string& word) {
    return word.find_first_of("0123456789") != std::string::npos;
  };
  const std::span values = words.subspan(2);
  return 2 * std::ranges::count_if(values, has_digit) > std::ssize(values) ||
         (values.size() > 3 && std::ranges::all_of(values.first(3), has_digit));
}

/// Parses a number of a param line. An f suffix, as in 0.5f, and a trailing comma are allowed.
double parse_float(const std::string& word) {
  std::string_view digits = word;
  digits.remove_suffix(digits.ends_with(',') ? 1 : 0);
  digits.remove_suffix(digits.ends_with('f') || digits.ends_with('F') ? 1 : 0);
  const std::optional<double> number = read_number(digits);
  if (!number || std::abs(*number) > std::numeric_limits<float>::max()) {
    throw Error("'{}' is not a number such as 2, -0.5 or 1e-3 that fits a float", word);
  }
  return *number;
}

Parameter parse_param_line(std::span<const std::string> words, std::span<const Parameter> earlier) {
  if (words.size() != 5) {
    throw Error(
        "a param line is '// param NAME DEFAULT MIN MAX', and this has {} words after param",
        words.size() - 1);
  }
  if (earlier.size() == max_params) {
    throw Error("this param is beyond the limit of {}", max_params);
  }
  const std::string& name = words[1];
  if (name == kernel_file_key) {
    throw Error("a param cannot be called '{}', which names the kernel's own file", name);
  }
  if (name.find_first_of(",=") != std::string::npos) {
    throw Error("a param's name cannot have a comma or an equals sign, as '{}' does", name);
  }
  if (std::ranges::count(earlier, name, &Parameter::name) > 0) {
    throw Error("there is a param '{}' already", name);
  }
  Parameter parameter{name, Values::real, parse_float(words[2]), parse_float(words[3]),
                      parse_float(words[4])};
  if (!parameter.accepts(parameter.initial)) {
    throw Error("the default of {}, {}, is not from {} to {}; the order is DEFAULT MIN MAX", name,
                words[2], words[3], words[4]);
  }
  return parameter;
}

KernelLanguage required_language(const std::filesystem::path& path) {
  const std::optional<KernelLanguage> language = kernel_language_of(path);
  if (!language) {
    throw BadFile("{}: a kernel's name must end in .cu for CUDA or .cl for OpenCL", path.string());
  }
  return *language;
}

}  // namespace

std::optional<KernelLanguage> kernel_language_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().native());
  if (extension == ".cu") {
    return KernelLanguage::cuda;
  }
  return extension == ".cl" ? std::optional(KernelLanguage::opencl) : std::nullopt;
}

SharedKernelSource read_kernel(const std::filesystem::path& path) {
  required_language(path);  // first, so that a video file is not reported as too large
  return parse_kernel(read_text(path), path);
}

SharedKernelSource parse_kernel(std::string_view text, const std::filesystem::path& path) {
  KernelSource source{.language = required_language(path),
                      .text = with_plain_spaces(with_unix_line_ends(text))};
  source.path = full_path(path);

  std::istringstream lines(source.text);
  std::string line;
  bool is_commented_out = false;
  for (int number = 1; std::getline(lines, line); ++number) {
    const std::vector<std::string> words = comment_words(line);
    const bool is_active = !is_commented_out;
    is_commented_out = ends_in_block_comment(line, is_commented_out);
    try {
      if (is_active && looks_like_param_line(words)) {
        source.parameters.push_back(parse_param_line(words, source.parameters));
      }
      if (is_active && words.size() == 2 && lower_case(words[0]) == "pixels") {
        const std::string type = lower_case(words[1]);
        source.takes_floats = source.takes_floats || type == "float" || type == "float4";
      }
    } catch (const Error& error) {
      throw BadFile("{}:{}: {}", path.string(), number, error.what());
    }
  }
  try {
    source.argument_order = bind_arguments(source.text, source.parameters);
  } catch (const Error& error) {
    throw BadFile("{}: {}", path.string(), error.what());
  }
  return std::make_shared<const KernelSource>(std::move(source));
}

}  // namespace blitlens
