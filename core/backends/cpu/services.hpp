#pragma once

#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/transfer_path.hpp"

// The CPU backend's entries in the table of backends (process/backend_table.hpp).
namespace blitlens::cpu {

ExecutorOpener open_executor;
MemoryPathOpener open_memory_path;

}  // namespace blitlens::cpu
