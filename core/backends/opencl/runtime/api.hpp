#pragma once

#include <string>
#include <string_view>

// 2.0 for SVM alone, which is asked for only on devices that have it.
#define CL_HPP_TARGET_OPENCL_VERSION 200
// 1.2 is needed, but Debian 12's bindings do not compile with that beside 2.0.
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include "core/base/device_call.hpp"

namespace blitlens::opencl {

/// Such as "CL_OUT_OF_RESOURCES (-5)".
std::string describe_status(cl_int status);

/// Throws the Error for a call that has failed.
[[noreturn]] void throw_error(cl_int status, const DeviceCall& call);

/// Throws unless the call has succeeded. Every OpenCL call that does work passes its status through
/// here. Whatever the call has taken is handed to its owner first, so that a throw cannot leak it.
void check(cl_int status, const DeviceCall& call);

/// Constructs one of the bindings' objects, whose constructors report through a last argument.
template <class Object, class... Args>
Object make(const DeviceCall& call, const Args&... args) {
  cl_int status = CL_SUCCESS;
  Object object(args..., &status);
  check(status, call);
  return object;
}

}  // namespace blitlens::opencl
