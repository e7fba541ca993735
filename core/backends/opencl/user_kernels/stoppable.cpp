#include "core/backends/opencl/user_kernels/stoppable.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cctype>
#include <cstdint>
#include <map>
#include <new>
#include <optional>
#include <regex>
#include <vector>

#include <fmt/format.h>
#include <sys/mman.h>

namespace blitlens::opencl {
namespace {

constexpr std::size_t flag_bytes = 64 << 10;  // whole pages on any machine

/// Maps the memory for a stop flag. The flag's address becomes part of the kernel's source, which
/// is the key of the driver's build cache. To get cache hits, this takes the first free address of
/// a fixed list, and falls back to any address.
int* map_flag() {
  constexpr std::uintptr_t first_choice = 0x7e00'0000'0000;
  constexpr std::uintptr_t choices = 64;
  for (std::uintptr_t choice = 0;; ++choice) {
    void* wanted = std::bit_cast<void*>(first_choice + (choice * flag_bytes));
    void* given =
        mmap(wanted, flag_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (given == MAP_FAILED) {
      throw std::bad_alloc();
    }
    if (given == wanted || choice == choices) {
      return static_cast<int*>(given);
    }
    munmap(given, flag_bytes);
  }
}

/// The length of the comment, literal or line continuation that `text` begins with, or 0.
std::size_t length_to_skip(std::string_view text) {
  if (text.starts_with("//")) {
    return std::min(text.find('\n'), text.size());
  }
  if (text.starts_with("/*")) {
    return std::min(text.find("*/", 2), text.size() - 2) + 2;
  }
  if (text.starts_with('"') || text.starts_with('\'')) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
  }
  return text.starts_with('\\') ? 1 : 0;
}

/// Replaces comments, literals and line continuations with spaces, so that offsets stay the same.
std::string code_only(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t skipped = length_to_skip(source.substr(at));
    code.replace(at, skipped, skipped, ' ');
    at += std::max<std::size_t>(skipped, 1);
  }
  return code;
}

bool is_part_of_name(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

constexpr std::string_view white_space = " \t\r\n";

/// Replaces each run of white space with one space.
std::string collapse_white_space(std::string_view code) {
  std::string text;
  for (const char character : code) {
    if (white_space.find(character) == std::string_view::npos) {
      text += character;
    } else if (!text.ends_with(' ')) {
      text += ' ';
    }
  }
  return text;
}

struct ForLoop {
  std::size_t condition_begin = 0;
  std::size_t condition_end = 0;
  /// The loop variable, if the loop has the form `for (int i = -2; i <= 2; ++i)` with small
  /// constant bounds. Otherwise empty.
  std::string counter;
};

/// Parses the loop header at `start`. Returns nothing if the "for" there does not begin a loop.
std::optional<ForLoop> for_loop_at(std::string_view code, std::size_t start) {
  const std::size_t opening = code.find_first_not_of(white_space, start + 3);
  if ((start > 0 && is_part_of_name(code[start - 1])) || opening == std::string_view::npos ||
      code[opening] != '(') {
    return std::nullopt;
  }
  std::vector<std::size_t> semicolons;
  std::size_t end = opening + 1;
  for (int depth = 1; end < code.size() && depth > 0; ++end) {
    depth += code[end] == '(' ? 1 : 0;
    depth -= code[end] == ')' ? 1 : 0;
    if (code[end] == ';' && depth == 1) {
      semicolons.push_back(end);
    }
  }
  if (semicolons.size() != 2) {
    return std::nullopt;
  }
  static const std::regex counting(
      R"(\( ?int (\w{1,32}) ?= ?-?\d\d? ?; ?\1 ?<=? ?\d\d? ?; ?(\+\+\1|\1\+\+) ?\))");
  const std::string header = collapse_white_space(code.substr(opening, end - opening));
  std::smatch parts;
  return ForLoop{semicolons[0] + 1, semicolons[1],
                 std::regex_match(header, parts, counting) ? parts[1].str() : ""};
}

/// Counts the places that may modify a variable called `name`: assignments, increments, decrements,
/// and uses of its address.
std::ptrdiff_t count_changes(const std::string& compact_code, const std::string& name) {
  const std::regex change(
      fmt::format(R"(\b{0} ?(([-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(\+\+|--|[^&]&) ?{0}\b)", name));
  return std::distance(std::sregex_iterator(compact_code.begin(), compact_code.end(), change),
                       std::sregex_iterator());
}

/// Finds the `for` loops that need a stop check. Loops that are certain to be short are left out,
/// so that the compiler can still unroll them.
std::vector<ForLoop> for_loops_to_watch(std::string_view code) {
  std::vector<ForLoop> loops;
  std::map<std::string, std::ptrdiff_t> loops_by_counter;
  for (std::size_t at = code.find("for"); at != std::string::npos; at = code.find("for", at + 1)) {
    if (const std::optional<ForLoop> loop = for_loop_at(code, at)) {
      loops.push_back(*loop);
      ++loops_by_counter[loop->counter];
      at = loop->condition_end;
    }
  }
  const std::string compact_code = collapse_white_space(code);
  for (const auto& entry : loops_by_counter) {
    const std::string& counter = entry.first;
    // Each loop header modifies its counter twice. Any further modification may be in a loop body.
    if (!counter.empty() && count_changes(compact_code, counter) == 2 * entry.second) {
      std::erase_if(loops, [&](const ForLoop& loop) { return loop.counter == counter; });
    }
  }
  return loops;
}

/// Adds the stop check to the conditions of `for` loops by editing the text, because a macro cannot
/// isolate the condition of a `for`. Adding a `break` instead would give the loop a second exit,
/// which is harder for compilers that split a kernel at its barriers.
std::string with_for_conditions_wrapped(std::string_view source) {
  const std::string code = code_only(source);
  std::string wrapped;
  std::size_t copied = 0;
  for (const auto& [begin, end, counter] : for_loops_to_watch(code)) {
    const bool is_empty = code.find_first_not_of(white_space, begin) == end;
    wrapped +=
        fmt::format("{} BLITLENS_UNLESS_STOPPED(({}{}))", source.substr(copied, begin - copied),
                    source.substr(begin, end - begin), is_empty ? "1" : "");
    copied = end;
  }
  return wrapped.append(source.substr(copied));
}

}  // namespace

StopFlag::StopFlag() : flag_(map_flag()) {}

StopFlag::~StopFlag() {
  munmap(flag_, flag_bytes);
}

void StopFlag::set(bool stop) const {
  std::atomic_ref(*flag_).store(stop ? 1 : 0);
}

std::string StopFlag::make_stoppable(std::string_view source) const {
  return fmt::format(
      "#define BLITLENS_STOPPED (*(volatile global const int*){:#x}UL != 0)\n"
      "#define BLITLENS_UNLESS_STOPPED(condition) (!!(condition) & !BLITLENS_STOPPED)\n"
      "#define while(...) while (BLITLENS_UNLESS_STOPPED((__VA_ARGS__)))\n"
      "#define goto if (BLITLENS_STOPPED) {{}} else goto\n"
      "#line 1\n{}",
      std::bit_cast<std::uintptr_t>(flag_), with_for_conditions_wrapped(source));
}

}  // namespace blitlens::opencl
