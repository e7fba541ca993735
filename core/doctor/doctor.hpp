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

/// Tries every strategy, on the calling thread and in a context of its own, which takes seconds.
/// What fails goes into the diagnosis, even GL itself. `on_result` hears of each as it is known.
Diagnosis diagnose(const gl::ContextFactory& make_context, const DeviceChoice& devices = {},
                   const std::function<void(const ProbeResult&)>& on_result = {},
                   const std::stop_token& stop = {});

/// For the terminal, the window and bug reports.
std::string to_text(const Diagnosis& diagnosis);

}  // namespace blitlens
