#include "core/backends/opencl/runtime/api.hpp"

#include <map>

#include "core/base/error.hpp"

namespace blitlens::opencl {

std::string describe_status(cl_int status) {
  // Only the errors that the system can cause, as opposed to a bug in this program.
  static const std::map<cl_int, std::string_view> names{
      {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE"},
      {CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE"},
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
      {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES"},
      {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY"},
      {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
       "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
      {CL_IMAGE_FORMAT_NOT_SUPPORTED, "CL_IMAGE_FORMAT_NOT_SUPPORTED"},
      {CL_BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE"},
      {CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE"},
      {CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE"},
      {CL_INVALID_CONTEXT, "CL_INVALID_CONTEXT"},
      {CL_INVALID_GL_OBJECT, "CL_INVALID_GL_OBJECT"},
      {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"},
      {CL_INVALID_OPERATION, "CL_INVALID_OPERATION"},
      {CL_INVALID_PROPERTY, "CL_INVALID_PROPERTY"},
      {CL_INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE"},
      {-9999, "a kernel accessed memory out of bounds"},  // specific to NVIDIA
  };
  const auto known = names.find(status);
  return fmt::format("{} ({})", known != names.end() ? known->second : "OpenCL error", status);
}

void throw_error(cl_int status, const DeviceCall& call) {
  throw Error("{}: {}", call.name, describe_status(status));
}

void check(cl_int status, const DeviceCall& call) {
  if (status != CL_SUCCESS) {
    throw_error(status, call);
  }
}

}  // namespace blitlens::opencl
