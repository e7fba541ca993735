#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/shell.hpp"

// Helpers that run the built program, as a script would.
namespace blitlens::test {

inline constexpr auto no_display = "env -u DISPLAY -u WAYLAND_DISPLAY";
inline constexpr auto no_gpu_api =
    "env -u OCL_ICD_FILENAMES CUDA_VISIBLE_DEVICES=-1 OCL_ICD_VENDORS=/nonexistent";

inline std::filesystem::path built_program_path(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

inline Outcome blitlens(const std::string& arguments, const std::string& environment = "") {
  return run(
      fmt::format("{} {} {}", environment, quoted(built_program_path("blitlens")), arguments));
}

inline void expect_failure(const Outcome& outcome, int status, const std::string& cause) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

}  // namespace blitlens::test
