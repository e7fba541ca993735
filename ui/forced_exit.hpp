#pragma once

#include <chrono>

// For when an orderly end would wait for a kernel or a driver that never returns. Each of these
// removes the unfinished files, and runs no destructor.
namespace blitlens::ui {

/// How long an orderly end may take after Quit or a signal.
inline constexpr std::chrono::seconds exit_deadline(2);

[[noreturn]] void exit_now(int status);
/// As if the signal had never been caught.
[[noreturn]] void exit_by_signal(int number);
/// Returns at once. If the process still runs at the deadline, it ends then.
void exit_at_deadline(int status);

}  // namespace blitlens::ui
