#pragma once

#include <functional>
#include <thread>

#include "core/media/index/frame_index.hpp"

namespace blitlens {

/// Builds a file's index on a thread of low priority. `publish` is called on that thread with each
/// part so far, and at last with the whole. A file that cannot be read gets none.
std::jthread index_in_background(const Input& input, std::function<void(SharedIndex)> publish);

}  // namespace blitlens
