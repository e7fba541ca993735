#pragma once

#include <optional>
#include <vector>

#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {

/// Pictures of noise, so many that the GPU's cache has forgotten each when its turn comes again.
class Bench {
 public:
  /// Loads them into the rigs. Here and below, a null rig is one that this build lacks.
  Bench(const PictureFormat& format, const std::vector<Rig*>& rigs);

  /// Milliseconds a picture by the rig's fastest call, or empty if it has none. Throws if it gives
  /// wrong pixels.
  std::optional<double> time(Rig* rig, const FilterChain& chain) const;

 private:
  double time(Rig& rig, const Rig::Call& call) const;
  void verify(Rig& rig, const FilterChain& chain) const;

  std::vector<Frame> frames_;
};

}  // namespace blitlens::benchmark
