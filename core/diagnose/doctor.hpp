#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/diagnose/system.hpp"
#include "core/gl/context.hpp"
#include "core/pipeline/strategy.hpp"

namespace blitlens {

struct Diagnosis {
  System system;
  std::vector<Verdict> verdicts;        ///< in the order of the strategy table
  const Strategy* automatic = nullptr;  ///< what `auto` picks; null if nothing works
};

/// Tries every strategy, on the calling thread and in a context of its own, which takes seconds.
/// What fails goes into the diagnosis, even GL itself. `on_verdict` hears of each as it is known.
Diagnosis diagnose(const gl::ContextFactory& make_context, const DeviceChoice& devices = {},
                   const std::function<void(const Verdict&)>& on_verdict = {},
                   const std::stop_token& stop = {});

/// For the terminal, the window and bug reports.
std::string to_text(const Diagnosis& diagnosis);

}  // namespace blitlens
