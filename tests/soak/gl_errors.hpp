#pragma once

namespace blitlens::test {

/// From now on, a GL call that fails in the current context is printed with the driver's own words
/// and its stack. glGetError would tell of it only at the next check, and blame that.
void watch_for_gl_errors();

/// In all the contexts that have been watched.
int gl_error_count();

}  // namespace blitlens::test
