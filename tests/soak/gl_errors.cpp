#include "tests/soak/gl_errors.hpp"

#include <array>
#include <atomic>

#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/gl/context.hpp"

namespace blitlens::test {
namespace {

std::atomic<int>& gl_errors_seen() {
  static std::atomic<int> count;
  return count;
}

void print_with_stack(std::string_view message) {
  fmt::print(stderr, "{}\n", message);
  std::array<void*, 24> stack{};
  backtrace_symbols_fd(stack.data(), backtrace(stack.data(), stack.size()), STDERR_FILENO);
  ++gl_errors_seen();
}

}  // namespace

void watch_for_gl_errors() {
  gl::report_errors_to(print_with_stack);
}

int gl_error_count() {
  return gl_errors_seen();
}

}  // namespace blitlens::test
