#pragma once

#include <source_location>
#include <string_view>

#include "core/base/error.hpp"

namespace blitlens {

/// A call into CUDA or OpenCL. Its name converts to this, and so notes where the call stands.
struct DeviceCall {
  // NOLINTNEXTLINE(google-explicit-constructor)
  DeviceCall(const char* call, std::source_location where = std::source_location::current())
      : name(call), site(where) {}

  std::string_view name;
  std::source_location site;
};

/// A failure that is CUDA's, whichever strategy was running: NVDEC's frames involve it in all.
class CudaError : public Error {
 public:
  using Error::Error;
};

/// For tests. From now on a call that has succeeded is reported as out of memory if the injector
/// says so, on whichever thread. Null ends that.
using FaultInjector = bool(const DeviceCall& call);
void inject_faults(FaultInjector* injector);

bool is_made_to_fail(const DeviceCall& call);

}  // namespace blitlens
