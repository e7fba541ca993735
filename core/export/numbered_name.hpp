#pragma once

#include <filesystem>

#include "core/image/frame.hpp"

// In a file's name, %d or %04d stands for a frame's number. Any other % is part of the name, and so
// is every % in the names of its folders.
namespace blitlens {

bool has_number_mark(const std::filesystem::path& pattern);
std::filesystem::path numbered_name(const std::filesystem::path& pattern, FrameNumber number);

}  // namespace blitlens
