#pragma once

#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "core/backend/pass.hpp"
#include "core/base/error.hpp"
#include "core/filters/filter.hpp"
#include "core/image/colour.hpp"
#include "core/pipeline/strategy.hpp"

namespace blitlens {

/// What works on this machine. Finding out is slow, so the planner asks only what it needs to know.
class Capabilities : Immovable {
 public:
  virtual ~Capabilities() = default;

  /// Empty if the strategy works.
  virtual std::optional<Refusal> refusal_of(const Strategy& strategy) = 0;
  virtual bool opencl_runs_on_gpu() = 0;
  /// As an integrated GPU or a CPU does.
  virtual bool opencl_shares_host_memory() = 0;
};

/// Extra work on each frame, for looking into it. The ledger shows it.
struct Inspection {
  bool keeps_original = false;  ///< the unfiltered picture, in a second texture
  bool counts_levels = false;

  bool operator==(const Inspection&) const = default;
};

/// What the user asked for. It crosses threads whole, and takes effect between frames.
struct Settings {
  const Strategy* strategy = nullptr;  ///< null for auto
  FilterChain filters;
  bool overlap = true;  ///< otherwise each frame is complete before the next begins
  ColourOverride colour;
  Inspection inspection;

  bool operator==(const Settings&) const = default;
};

/// What to do with each frame.
struct Plan {
  const Strategy* strategy = nullptr;
  std::vector<Pass> passes;
  bool overlap = true;
  ColourOverride colour;
  Inspection inspection;

  bool is_filtered() const { return passes.back().filters.count > 0; }
};

/// The same refusal, worded for someone who asked for the strategy by name.
Refusal refusal_to_use(const Strategy& strategy, const Refusal& refusal);

/// Empty if the strategy runs kernels in that language.
std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const Strategy& strategy);

/// What to run for a user's kernel on the strategy that was chosen, or nothing to leave it out.
using KernelSupply = std::function<std::optional<ops::UserKernel>(const Filter&, const Strategy&)>;

/// Never puts another strategy in place of one that was named. `auto` prefers those that can run
/// the first of the user's kernels. Throws what `supply` does.
std::variant<Plan, Refusal> make_plan(const Settings& settings, Capabilities& capabilities,
                                      const KernelSupply& supply = {});

}  // namespace blitlens
