#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/media/decode/nvdec_device.hpp"

namespace blitlens::test {

double heap_in_mib();

/// Readings of what the process holds, each taken with the viewer in the same state. The GPU's is
/// of the whole card, so nothing else may use that.
class Gauge {
 public:
  Gauge();

  void read();
  bool has_enough_readings() const { return readings_.size() >= 15; }
  /// Prints the median of each third of the readings, and forgets them. False if the last is above
  /// the one before; the first fills drivers' caches. `foreign_heap` is the MiB by which each
  /// reading would exceed the one before without Blitlens.
  bool report_is_steady(double foreign_heap = 0);

 private:
  using Reading = std::array<double, 5>;

  std::shared_ptr<const NvdecDevice> gpu_;
  double free_at_first_ = 0;
  std::vector<Reading> readings_;
};

}  // namespace blitlens::test
