#pragma once

#include <string>
#include <string_view>

// OpenCL 2.0 is needed only for SVM, which is used only on devices that support it.
#define CL_HPP_TARGET_OPENCL_VERSION 200
// The real minimum is 1.2, but Debian 12's bindings do not compile with that and a 2.0 target.
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include "core/base/device_call.hpp"

namespace blitlens::opencl {

/// Formats a status code, such as "CL_OUT_OF_RESOURCES (-5)".
std::string describe_status(cl_int status);

/// Throws the Error for a call that has failed.
[[noreturn]] void throw_error(cl_int status, const DeviceCall& call);

/// Throws unless the call succeeded. Every OpenCL call that does work has its status checked here.
/// Give any resource that the call acquired to its RAII owner first, so that a throw cannot leak
/// it.
void check(cl_int status, const DeviceCall& call);

/// Constructs an object of the C++ bindings, and checks the status that its constructor returns
/// through the last argument.
template <class Object, class... Args>
Object make(const DeviceCall& call, const Args&... args) {
  cl_int status = CL_SUCCESS;
  Object object(args..., &status);
  check(status, call);
  return object;
}

}  // namespace blitlens::opencl
