#pragma once

// CUDA's and OpenCL's handles as their own headers declare them, so that neither is needed here.

// NOLINTBEGIN(readability-identifier-naming)
using CUdeviceptr = unsigned long long;
using cudaStream_t = struct CUstream_st*;
using cudaArray_t = struct cudaArray*;
using cudaSurfaceObject_t = unsigned long long;

using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
// NOLINTEND(readability-identifier-naming)
