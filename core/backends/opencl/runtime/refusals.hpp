#pragma once

#include <string>
#include <string_view>

#include "core/base/error.hpp"

namespace blitlens::opencl {

/// A device that did not share objects with a GL context.
struct FailedSharing {
  std::string device;
  bool is_gpu = true;
  bool is_nvidia = false;
  bool lists_gl_sharing = false;
  std::string renderer;
  bool is_egl = false;
  std::string status;  ///< what clCreateContext said
};

/// Which of Debian's and Ubuntu's packages give OpenCL to the GPU that GL names as its renderer, or
/// to each kind of GPU if the name does not tell.
std::string driver_advice(std::string_view renderer);

Refusal why_no_device(std::string_view renderer);
Refusal why_not_sharing(const FailedSharing& attempt);

}  // namespace blitlens::opencl
