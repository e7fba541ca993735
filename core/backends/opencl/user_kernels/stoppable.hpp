#pragma once

#include <string>
#include <string_view>

#include "core/base/ownership.hpp"

// OpenCL cannot cancel a kernel, and on a CPU an endless one holds up all OpenCL in the process.
// But there a kernel shares the process's addresses, so its loops can be made to watch a flag.
namespace blitlens::opencl {

class StopFlag : Immovable {
 public:
  StopFlag();
  ~StopFlag();

  void set(bool stop) const;

  /// The same OpenCL C, in which each `for`, `while` and `goto` that might loop for long ends once
  /// this flag is set. Lines keep their numbers. Only for a device that runs kernels on this
  /// process's threads.
  std::string make_stoppable(std::string_view source) const;

 private:
  int* flag_;
};

}  // namespace blitlens::opencl
