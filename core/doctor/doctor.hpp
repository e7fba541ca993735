#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/doctor/system.hpp"
#include "core/gl/context.hpp"
#include "core/render/strategy.hpp"

namespace blitlens {

struct Diagnosis {
  System system;
  std::vector<ProbeResult> probe_results;  ///< in the order of the strategy table
  const Strategy* automatic = nullptr;     ///< what `auto` picks; null if nothing works
};

/// Probes every strategy, on the calling thread and in a GL context of its own. Blocks for seconds.
/// Failures, even of GL itself, are recorded in the diagnosis rather than thrown. `on_result` is
/// called with each probe result as soon as it is known.
Diagnosis diagnose(const gl::ContextFactory& make_context, const DeviceChoice& devices = {},
                   const std::function<void(const ProbeResult&)>& on_result = {},
                   const std::stop_token& stop = {});

/// The diagnosis as plain text, for the terminal, the window and bug reports.
std::string to_text(const Diagnosis& diagnosis);

}  // namespace blitlens
