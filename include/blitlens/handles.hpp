#pragma once

// The CUDA and OpenCL handle types, declared exactly as in those APIs' headers, so that Blitlens's
// headers need not include them.

// NOLINTBEGIN(readability-identifier-naming)
using CUdeviceptr = unsigned long long;
using cudaStream_t = struct CUstream_st*;
using cudaArray_t = struct cudaArray*;
using cudaSurfaceObject_t = unsigned long long;

using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
// NOLINTEND(readability-identifier-naming)
