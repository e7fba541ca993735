#pragma once

#include <optional>

#include "core/backends/common/backends.hpp"

// A kernel that faults ends CUDA for the whole process, and only a later call tells of it.

namespace blitlens::cuda {

/// Waits for the kernels, and throws if one has faulted.
void check_health(Backends& backends);

/// Why CUDA has stopped working, if it has since the last call. `backends` then refuses it.
std::optional<Refusal> rule_out_if_lost(Backends& backends);

}  // namespace blitlens::cuda
