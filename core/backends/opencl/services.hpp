#pragma once

#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/kernel_compiler.hpp"
#include "core/backends/common/transfer_path.hpp"
#include "core/base/facts.hpp"
#include "core/timing/link.hpp"

// The OpenCL functions that the rest of the program needs besides the strategies, declared without
// OpenCL's headers. Each throws Unavailable if there is no OpenCL device.
namespace blitlens::opencl {

Facts facts(Backends& backends);
std::vector<std::string> device_names();
int device_in_use(Backends& backends);
bool runs_on_gpu(Backends& backends);
bool shares_host_memory(Backends& backends);
bool shares_gl(Backends& backends);
/// Returns a compiler for the device that the OpenCL strategies use. It may outlive `backends`.
KernelCompiler kernel_compiler(Backends& backends);

ExecutorOpener open_executor;
MemoryPathOpener open_memory_path;
Frame allocate(Backends& backends, const PictureFormat& format);

/// Copies a frame in OpenCL memory to the host, and blocks until that is done. The copy is valid
/// until the next call.
Frame download(Backends& backends, const Frame& source, Recorder& recorder);

PinnedAllocatorFactory pinned_allocator;
/// The pinned allocator for the strategies that share with GL. Threads other than the GL thread get
/// only the blocks that `replenish_pinned_memory` has allocated in advance.
PinnedAllocatorFactory sharing_pinned_allocator;
/// Allocates and frees the blocks of `sharing_pinned_allocator` for the decoder threads. Call it on
/// the GL thread. It is cheap if there is nothing to do, and never throws.
void replenish_pinned_memory(Backends& backends);

/// Measures the transfer rates between host and device. Blocks for some tens of milliseconds.
Link measure_link(Backends& backends);

}  // namespace blitlens::opencl
