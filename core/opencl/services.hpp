#pragma once

#include "core/backend/backends.hpp"
#include "core/base/facts.hpp"

// What the layers above need from OpenCL besides lanes, free of its headers. Each call throws
// Unavailable where there is no OpenCL device.
namespace blitlens::opencl {

Facts facts(Backends& backends);
bool runs_on_gpu(Backends& backends);

}  // namespace blitlens::opencl
