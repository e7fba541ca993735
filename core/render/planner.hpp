#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "core/backends/common/pass.hpp"
#include "core/base/error.hpp"
#include "core/filters/filter.hpp"
#include "core/image/analysis.hpp"
#include "core/image/colour.hpp"
#include "core/render/strategy.hpp"

namespace blitlens {

/// Tells the planner which strategies work. Probing is slow, so the planner asks only what it
/// needs.
class Capabilities : Immovable {
 public:
  virtual ~Capabilities() = default;

  /// Why the strategy does not work, or empty if it does.
  virtual std::optional<Refusal> refusal_of(const Strategy& strategy) = 0;
  virtual DeviceTraits traits_of(const BackendInfo& backend) = 0;
};

/// Extra work on each frame for the viewer's inspection tools. It appears in the frame's timings.
struct Inspection {
  bool keeps_original = false;  ///< the unfiltered picture, in a second texture
  AnalysisSet analyses;
  /// The source's values that the histogram and the waveforms span, unless the picture is RGBA8.
  /// Empty for all.
  std::optional<ValueRange> analysed_range;

  bool operator==(const Inspection&) const = default;
};

/// What `auto` needs to know about the frames that it chooses a strategy for.
struct FrameTraits {
  bool is_on_host = false;  ///< as a software decoder's frames are
  Size size;

  static FrameTraits of(const Frame& frame) {
    return {blitlens::is_on_host(frame.memory()), frame.format().size};
  }
  bool operator==(const FrameTraits&) const = default;
};

/// Which of two paired videos the filters apply to.
enum class FilteredSides : std::uint8_t { both, a, b };

/// What the user asked for. It is passed between threads whole, and takes effect between frames.
struct Settings {
  const Strategy* strategy = nullptr;  ///< null for auto
  FilterChain filters;
  bool overlap = true;  ///< otherwise each frame is complete before the next begins
  ColourOverride colour;
  Inspection inspection;
  /// If set, `auto` prefers the backends that work in this memory, to spare the frames a transfer.
  std::optional<Memory> source_memory;
  Deinterlace deinterlace = Deinterlace::off;
  /// If set, a filter whose region is wholly outside a frame leaves that frame as it is. Otherwise
  /// such a frame is an error. The viewer sets it, and tells the user itself.
  bool allows_regions_outside = false;
  FilteredSides filtered_sides = FilteredSides::both;

  Neighbours neighbours() const {
    return Neighbours::needed_for(needs_previous(filters), deinterlace);
  }
  bool operator==(const Settings&) const = default;
};

/// Settings resolved into a concrete strategy and the passes to run on each frame.
struct Plan {
  const Strategy* strategy = nullptr;
  std::vector<Pass> passes;
  bool overlap = true;
  ColourOverride colour;
  Inspection inspection;
  Deinterlace deinterlace = Deinterlace::off;
  FilteredSides filtered_sides = FilteredSides::both;

  bool is_filtered() const { return passes.back().filters.count > 0; }
};

/// Why the strategy cannot run the user kernel, or empty if it can.
std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const Strategy& strategy);

/// Gives the build of a user's kernel for the chosen strategy, or nothing to leave the filter out.
using KernelSupply = std::function<std::optional<ops::UserKernel>(const Filter&, const Strategy&)>;

/// Chooses the strategy and the passes. It never replaces a strategy that was named. `auto` prefers
/// the strategies that can run the chain's first user's kernel. Exceptions from `supply` pass
/// through.
std::variant<Plan, Refusal> make_plan(const Settings& settings, Capabilities& capabilities,
                                      const KernelSupply& supply = {},
                                      const FrameTraits& frames = {});

}  // namespace blitlens
