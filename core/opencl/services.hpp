#pragma once

#include "core/backend/backends.hpp"
#include "core/backend/kernel_compiler.hpp"
#include "core/backend/lane.hpp"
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

PinnedSource pinned_allocator;
/// For the strategies that share with GL. Other threads get only what `serve_decoders` has
/// allocated for them.
PinnedSource sharing_pinned_allocator;
/// Allocates and frees that memory on the decoders' behalf. Cheap if there is nothing to do, and it
/// never throws.
void serve_decoders(Backends& backends);

/// Takes some tens of milliseconds.
Link measure_link(Backends& backends);

}  // namespace blitlens::opencl
