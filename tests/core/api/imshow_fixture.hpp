#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "blitlens/imshow.hpp"
#include "core/base/time.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

/// The status with which a program of `run_in_new_process` reports success.
inline constexpr int went_well = 42;

/// Runs the current test again in a new process, in which this calls `program`. That must exit. A
/// forked child would not do, since it cannot use its parent's CUDA or OpenCL.
inline Outcome run_in_new_process(const std::function<void()>& program) {
  if (std::getenv("BLITLENS_TEST_CHILD") != nullptr) {
    program();
    _exit(1);
  }
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  return run(fmt::format(
      "env -u GTEST_TOTAL_SHARDS -u GTEST_SHARD_INDEX -u GTEST_OUTPUT BLITLENS_TEST_CHILD=1 {} "
      "--gtest_filter={}.{}",
      quoted(std::filesystem::read_symlink("/proc/self/exe")), test.test_suite_name(),
      test.name()));
}

/// Closes a test's windows, and restores the environment in which it started their viewers.
class ImshowFixture : public testing::Test {
 protected:
  static constexpr std::chrono::seconds patience{40};

  void TearDown() override {
    close_windows();
    for (const auto& [name, value] : original_) {
      assign(name, value);
    }
  }

  /// Sets or removes an environment variable until the end of the test.
  void set_variable(const std::string& name, const std::optional<std::string>& value) {
    const char* before = std::getenv(name.c_str());
    original_.try_emplace(name, before != nullptr ? std::optional(before) : std::nullopt);
    assign(name, value);
  }

  [[nodiscard]] static bool eventually(const std::function<bool()>& condition) {
    const Clock::time_point deadline = Clock::now() + patience;
    for (auto pause = std::chrono::milliseconds(5); !condition(); pause += pause / 4) {
      if (Clock::now() > deadline) {
        return false;
      }
      std::this_thread::sleep_for(pause);
    }
    return true;
  }

 private:
  static void assign(const std::string& name, const std::optional<std::string>& value) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }

  std::map<std::string, std::optional<std::string>> original_;
};

}  // namespace blitlens::test
