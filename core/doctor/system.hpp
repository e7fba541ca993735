#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/base/error.hpp"
#include "core/base/facts.hpp"
#include "core/timing/link.hpp"

namespace blitlens {

/// One part of the system: its facts, or why it is missing.
struct Component {
  std::string key;  ///< a JSON field name
  std::string title;
  Facts facts;
  std::optional<Refusal> refusal;
  DeviceList devices;
  bool shares_gpu_with_gl = false;
};

/// The GPUs, drivers and libraries behind a diagnosis or a race.
struct System {
  std::vector<Component> components;
  Links links;

  /// The value of one of a component's facts. Empty if there is no such fact.
  std::string fact(std::string_view component, std::string_view key) const;
  /// Whether this component is known to run on GL's GPU, which then has to switch between the two.
  bool shares_gpu_with_gl(std::string_view component) const;
};

/// Describes the machine. Failures are recorded in the result rather than thrown. A GL context must
/// be current, unless `no_gl` gives the reason why there is none.
System examine_system(Backends& backends, const std::optional<Refusal>& no_gl = {});

/// Throws Unavailable if a device that was chosen does not exist.
void require_devices(const DeviceChoice& choice);

}  // namespace blitlens
