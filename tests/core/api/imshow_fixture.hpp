#pragma once

#include <chrono>
#include <cstdlib>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include "blitlens/imshow.hpp"
#include "core/base/time.hpp"

namespace blitlens::test {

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
