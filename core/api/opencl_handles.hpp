#pragma once

#include "blitlens/opencl.hpp"
#include "core/api/misuse.hpp"
#include "core/backends/opencl/runtime/memory.hpp"

// Helpers that check a caller's OpenCL handles, and wrap them in retaining C++ objects.

namespace blitlens::api {

inline cl::CommandQueue checked_queue(cl_command_queue handle) {
  if (handle == nullptr) {
    reject("the OpenCL queue is null");
  }
  cl::CommandQueue queue(handle, true);
  if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    reject("the OpenCL queue is out-of-order, and has to be in-order");
  }
  return queue;
}

inline cl::Context context_of(cl_mem memory) {
  return cl::Memory(memory, true).getInfo<CL_MEM_CONTEXT>();
}

inline cl::CommandQueue checked_queue(cl_command_queue handle, cl_mem to_use) {
  cl::CommandQueue queue = checked_queue(handle);
  if (queue.getInfo<CL_QUEUE_CONTEXT>()() != context_of(to_use)()) {
    reject("the queue and the memory are of different OpenCL contexts");
  }
  return queue;
}

inline Plane<OpenClAddress> plane_of(const opencl::View& view) {
  return {{view.buffer(), view.offset()}, view.pitch()};
}

}  // namespace blitlens::api
