#pragma once

#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/kernel_compiler.hpp"
#include "core/backends/common/transfer_path.hpp"
#include "core/base/facts.hpp"
#include "core/timing/link.hpp"

// What the layers above need from OpenCL besides lanes, free of its headers. Each call throws
// Unavailable where there is no OpenCL device.
namespace blitlens::opencl {

Facts facts(Backends& backends);
std::vector<std::string> device_names();
int device_in_use(Backends& backends);
bool runs_on_gpu(Backends& backends);
bool shares_host_memory(Backends& backends);
bool shares_gl(Backends& backends);
/// For the device that the OpenCL strategies use. It may outlive `backends`.
KernelCompiler kernel_compiler(Backends& backends);

ExecutorOpener open_executor;
MemoryPathOpener open_memory_path;

/// Copies a frame in OpenCL memory to the host, and blocks until then. The copy is valid until the
/// next call.
Frame download(Backends& backends, const Frame& source, Recorder& recorder);

PinnedAllocatorFactory pinned_allocator;
/// For the strategies that share with GL. Other threads get only what `serve_decoders` has
/// allocated for them.
PinnedAllocatorFactory sharing_pinned_allocator;
/// Allocates and frees that memory on the decoders' behalf. Cheap if there is nothing to do, and it
/// never throws.
void serve_decoders(Backends& backends);

/// Takes some tens of milliseconds.
Link measure_link(Backends& backends);

}  // namespace blitlens::opencl
