#include "core/backends/opencl/user_kernels/outside_flag.hpp"

#include <atomic>

namespace blitlens::opencl {

OutsideFlag::OutsideFlag(const Device& device, const Queue& idle)
    : fetched_(idle.get(), sizeof(cl_int)) {
  cl_int clear = 0;
  *fetched() = clear;
  constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  buffer_ = make<cl::Buffer>("clCreateBuffer", device.context(), flags, sizeof clear,
                             static_cast<void*>(&clear));
}

OutsideFlag::~OutsideFlag() {
  if (last_fetch_() != nullptr) {
    last_fetch_.wait();
  }
}

const cl::Event& OutsideFlag::fetch(Queue& queue) {
  queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
    const cl_int status =
        commands.enqueueReadBuffer(buffer_, CL_FALSE, 0, sizeof(cl_int), fetched(), nullptr, event);
    if (status == CL_SUCCESS) {
      last_fetch_ = *event;
    }
    return status;
  });
  return queue.flush();
}

bool OutsideFlag::is_set() const {
  return std::atomic_ref(*fetched()).load() != 0;
}

}  // namespace blitlens::opencl
