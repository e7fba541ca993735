#pragma once

#include <string>
#include <string_view>

#include "core/base/error.hpp"

namespace blitlens::opencl {

/// The details of a failed attempt to create a context that shares with GL.
struct FailedSharing {
  std::string device;
  bool is_gpu = true;
  bool is_nvidia = false;
  bool lists_gl_sharing = false;
  std::string renderer;
  bool is_egl = false;
  std::string status;  ///< the status that clCreateContext returned
};

/// Names the Debian and Ubuntu packages that provide OpenCL for the GPU in GL's renderer string. If
/// the vendor is not recognised, it names the packages for every vendor.
std::string driver_advice(std::string_view renderer);

Refusal why_no_device(std::string_view renderer);
Refusal why_not_sharing(const FailedSharing& attempt);

}  // namespace blitlens::opencl
