#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/filters/filter.hpp"
#include "core/image/frame.hpp"
#include "core/image/image.hpp"

namespace blitlens::benchmark {

/// One library, with pictures that are resident on the GPU. Each has a slot, with a target of its
/// own.
class Rig : Immovable {
 public:
  /// Queues the work on one slot.
  using Call = std::function<void(std::size_t slot)>;

  virtual ~Rig() = default;

  /// Host frames without padding, all RGBA8 or all NV12.
  virtual void load(std::span<const Frame> frames) = 0;
  /// Every way that the library has to do this to those frames, which may be none.
  virtual std::vector<Call> calls_for(const FilterChain& chain) = 0;
  virtual void finish() = 0;
  /// Empty for a peer, whose borders and rounding are its own affair.
  virtual std::optional<Image> result(std::size_t /*slot*/) { return std::nullopt; }
};

// Each throws Unavailable if this build or this machine lacks it.
std::unique_ptr<Rig> cuda_rig(Backends& backends);
std::unique_ptr<Rig> opencl_rig(Backends& backends);
std::unique_ptr<Rig> umat_rig(Backends& backends);
std::unique_ptr<Rig> npp_rig(Backends& backends);

/// Multiprocessors times their clock, in hertz.
double cuda_cycles_per_second(Backends& backends);
/// The driver's own copy from each slot to its target.
std::unique_ptr<Rig> memcpy_rig(Backends& backends);

}  // namespace blitlens::benchmark
