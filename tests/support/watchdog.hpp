#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace blitlens::test {

/// Prints the running test's name once a minute, so that the log of a killed run shows which test
/// hung.
class Watchdog : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    watcher_ = std::jthread([&test](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any sleep;
      const auto has_ended = [&] { return stop.stop_requested(); };
      for (int minutes = 1; !sleep.wait_for(lock, stop, std::chrono::minutes(1), has_ended);
           ++minutes) {
        fmt::print(stderr, "{}.{} has run for {} min\n", test.test_suite_name(), test.name(),
                   minutes);
      }
    });
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override { watcher_ = {}; }

  std::jthread watcher_;
};

}  // namespace blitlens::test
