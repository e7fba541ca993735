#pragma once

#include <chrono>

// Ways to exit when a normal shutdown would wait for a kernel or driver that never returns. Each
// function removes unfinished output files, and runs no destructors.
namespace blitlens::ui {

/// How long a normal shutdown may take after Quit or a signal.
inline constexpr std::chrono::seconds exit_deadline(2);

[[noreturn]] void exit_now(int status);
/// Ends the process as if signal `number` had never been caught.
[[noreturn]] void exit_by_signal(int number);
/// Returns at once, and forces an exit with `status` if the process is still running after
/// `exit_deadline`.
void exit_at_deadline(int status);

}  // namespace blitlens::ui
