#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/facts.hpp"
#include "core/gl/context.hpp"
#include "core/pipeline/strategy.hpp"

namespace blitlens {

/// One part of the system: its facts, or why it is missing.
struct Component {
  std::string key;  ///< a JSON field name
  std::string title;
  Facts facts;
  std::optional<Refusal> refusal;
};

struct Diagnosis {
  std::vector<Component> system;
  std::vector<Verdict> verdicts;        ///< in the order of the strategy table
  const Strategy* automatic = nullptr;  ///< what `auto` picks; null if nothing works
};

/// Tries every strategy, on the calling thread and in a context of its own, which takes seconds.
/// What fails goes into the diagnosis, even GL itself. `on_verdict` hears of each as it is known.
Diagnosis diagnose(const gl::ContextFactory& make_context,
                   const std::function<void(const Verdict&)>& on_verdict = {},
                   const std::stop_token& stop = {});

}  // namespace blitlens
