#pragma once

#include <functional>

#include "core/backends/common/backends.hpp"
#include "core/backends/common/transfer_path.hpp"
#include "core/image/image.hpp"

namespace blitlens {

/// The test patterns' size. It is no multiple of any tile, so that a wrong pitch or a lost edge
/// shows.
inline constexpr Size trial_size{70, 38};

/// Sends test patterns through a path, and throws Unavailable unless `read_result` gives the right
/// pixels for each. Drivers both hide features that work and accept calls that do nothing, so only
/// the pixels tell whether a path works.
void try_test_patterns(TransferPath& path, Backends& backends,
                       const std::function<Image()>& read_result);

}  // namespace blitlens
