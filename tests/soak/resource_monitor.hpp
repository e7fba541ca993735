#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/media/decode/nvdec_device.hpp"

namespace blitlens::test {

double heap_in_mib();

/// Records the process's memory, threads and open files. Take each reading with the viewer in the
/// same state. GPU memory is measured for the whole card, so nothing else may use the card.
class ResourceMonitor {
 public:
  ResourceMonitor();

  /// Takes a reading, and returns it as text.
  std::string read();
  /// Prints the median of each third of the readings, and clears them. Returns false if the last
  /// third is higher than the second. The first third is ignored, as drivers fill their caches
  /// then. `foreign_heap` measures how much the heap would grow in a third without Blitlens, in
  /// MiB.
  bool report_is_steady(const std::function<double()>& foreign_heap);

 private:
  using Reading = std::array<double, 5>;

  /// How many of a reading's values are measured on this machine.
  std::size_t kinds() const;

  std::shared_ptr<const NvdecDevice> gpu_;
  double free_at_first_ = 0;
  std::vector<Reading> readings_;
};

}  // namespace blitlens::test
