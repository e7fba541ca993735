#include "core/base/device_call.hpp"

#include <atomic>

namespace blitlens {
namespace {

std::atomic<FaultInjector*>& current_injector() {
  static std::atomic<FaultInjector*> injector = nullptr;
  return injector;
}

}  // namespace

void inject_faults(FaultInjector* injector) {
  current_injector() = injector;
}

bool is_made_to_fail(const DeviceCall& call) {
  FaultInjector* injector = current_injector();
  return injector != nullptr && injector(call);
}

}  // namespace blitlens
