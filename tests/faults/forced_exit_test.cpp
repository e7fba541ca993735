#include "ui/session/forced_exit.hpp"

#include <thread>

#include <gmock/gmock.h>

#include "core/base/pending_files.hpp"
#include "tests/support/shell.hpp"
#include "ui/session/signal_guard.hpp"

namespace blitlens::test {
namespace {

/// Each test runs in a child process, which starts writing a file and then blocks as if waiting for
/// a stuck kernel.
class ForcedExit : public testing::Test {
 protected:
  void SetUp() override { run("mkdir -p forced"); }
  void TearDown() override { EXPECT_EQ(run("ls -A forced").out, ""); }

  static void block_after(const std::function<void()>& action) {
    const std::filesystem::path name = scratch_folder() / "forced/a.txt";
    PendingFiles files(name, {});
    files.add(name, "unfinished");
    action();
    std::this_thread::sleep_for(std::chrono::seconds(30));
  }
};

TEST_F(ForcedExit, ASignalEndsWorkThatIgnoresIt) {
  const auto work = [] {
    const ui::SignalGuard signal_guard([] {});
    block_after([] { static_cast<void>(std::raise(SIGTERM)); });
  };
  EXPECT_EXIT(work(), testing::KilledBySignal(SIGTERM), "interrupted");
}

TEST_F(ForcedExit, QuittingHasADeadline) {
  EXPECT_EXIT(block_after([] { ui::exit_at_deadline(7); }), testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace blitlens::test
