#pragma once

#include <optional>

#include "core/backends/common/backends.hpp"

// A kernel fault breaks CUDA for the whole process, and is reported only by a later CUDA call.

namespace blitlens::cuda {

/// Waits for the kernels, and throws if one has faulted.
void check_health(Backends& backends);

/// Checks whether CUDA has stopped working since the last call. If so, it marks the CUDA backend as
/// unavailable in `backends`, and returns the reason. Blocks until the queued kernels have
/// finished.
std::optional<Refusal> disable_if_lost(Backends& backends);

}  // namespace blitlens::cuda
