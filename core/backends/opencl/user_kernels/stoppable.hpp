#pragma once

#include <string>
#include <string_view>

#include "core/base/ownership.hpp"

// OpenCL cannot cancel a kernel, and on a CPU device an endless kernel blocks all OpenCL work in
// the process. But a CPU kernel shares the process's address space, so its loops can poll a stop
// flag.
namespace blitlens::opencl {

class StopFlag : Immovable {
 public:
  StopFlag();
  ~StopFlag();

  void set(bool stop) const;

  /// Rewrites OpenCL C so that every `for`, `while` and `goto` loop that might run for long exits
  /// once this flag is set. Line numbers are preserved. The result works only on a device that runs
  /// kernels on this process's threads.
  std::string make_stoppable(std::string_view source) const;

 private:
  int* flag_;
};

}  // namespace blitlens::opencl
