#pragma once

namespace blitlens::test {

/// In every context that Blitlens creates from now on, a GL call that fails is printed with the
/// driver's own words and the call's stack.
void watch_for_gl_errors();

/// In all the contexts that have been watched.
int gl_error_count();

}  // namespace blitlens::test
