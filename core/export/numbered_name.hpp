#pragma once

#include <string>

#include "core/image/frame.hpp"

// In a name, %d or %04d stands for a frame's number. Any other % is part of the name.
namespace blitlens {

bool has_number_mark(const std::string& name);
std::string numbered_name(const std::string& pattern, FrameNumber number);

}  // namespace blitlens
