#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace blitlens::benchmark {

struct Reading {
  bool is_in_order = true;  ///< one frame at a time, rather than as a list
  std::vector<std::int64_t> numbers;
};

/// Reads the frames on NVDEC as VideoReader does, but does not convert them. Prints to stderr when
/// each decoder opened, and what the decoders, the allocator and the caller did in each interval.
void print_timeline(const std::filesystem::path& file, const Reading& reading);

}  // namespace blitlens::benchmark
