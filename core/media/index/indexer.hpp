#pragma once

#include <functional>
#include <thread>

#include "core/media/index/frame_index.hpp"

namespace blitlens {

/// Builds a file's index on a low-priority thread. `publish` is called on that thread with each
/// partial index, and finally with the complete one. It is not called for an unreadable file.
std::jthread index_in_background(const Input& input, std::function<void(SharedIndex)> publish);

}  // namespace blitlens
