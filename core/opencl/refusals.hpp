#pragma once

#include <string>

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

Refusal why_not_sharing(const FailedSharing& attempt);

}  // namespace blitlens::opencl
