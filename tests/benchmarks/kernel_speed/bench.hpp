#pragma once

#include <optional>
#include <vector>

#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {

/// Times rigs on a set of noise pictures. The set is large enough that each picture has left the
/// GPU's cache before it is used again.
class Bench {
 public:
  /// Makes the pictures and loads them into the rigs. In this class, a null rig stands for a
  /// library that the build lacks.
  Bench(const PictureFormat& format, const std::vector<Rig*>& rigs);

  /// The milliseconds per picture of the rig's fastest call for the chain, or empty if the rig has
  /// no such call. Throws if a call produces wrong pixels.
  std::optional<double> time(Rig* rig, const FilterChain& chain) const;

 private:
  double time(Rig& rig, const Rig::Call& call) const;
  void verify(Rig& rig, const FilterChain& chain) const;

  std::vector<Frame> frames_;
};

}  // namespace blitlens::benchmark
