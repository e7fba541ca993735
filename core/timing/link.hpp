#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/image/format.hpp"
#include "core/timing/statistics.hpp"

// The bandwidth between host and device, against which transfers are compared. Rates are in GB/s.
namespace blitlens {

struct Pcie {
  int generation = 0;
  int lanes = 0;

  /// The bandwidth in each direction, allowing for line coding but not for packet headers.
  double theoretical_rate() const;
  /// Such as "PCIe 5 x16".
  std::string describe() const;
};

/// The current PCIe link of the device at an address such as "0000:65:00.0". An idle link slows
/// down, so call this straight after a transfer. Empty if Linux does not report the link.
std::optional<Pcie> pcie_of(std::string_view pci_address);

/// The highest bandwidth that has been measured between the host and one device.
struct Link {
  double upload_rate = 0;
  std::optional<double> download_rate;  ///< empty for GL, which has no download stage
  std::optional<Pcie> pcie;

  /// Such as "pinned 52.1 GB/s up, 54.0 down; PCIe 5 x16, 63.0 GB/s".
  std::string describe() const;
};

/// The size of the picture copied to measure a link: one 4K frame.
inline constexpr Size link_probe_size{3840, 2160};

/// Runs `copy` several times and returns the best rate. `copy` must transfer an RGBA8 picture of
/// `link_probe_size` and block until that is complete.
double best_rate(const std::function<void()>& copy);

/// A transfer's rate, beside the two ceilings of its link. It exceeds neither.
struct LinkUse {
  double rate = 0;
  double peak_rate = 0;  ///< the highest measured in the transfer's direction
  std::optional<Pcie> pcie;

  double of_peak() const { return rate / peak_rate; }
  std::optional<double> of_pcie() const {
    return pcie ? std::optional(rate / pcie->theoretical_rate()) : std::nullopt;
  }
  double of_link() const { return of_pcie().value_or(of_peak()); }
};

/// Each backend's link. A link is empty if there is no such device or it has not been measured.
struct Links {
  std::optional<Link> cuda;
  std::optional<Link> opencl;
  std::optional<Link> gl;

  /// Counts these stages' transfers as measurements of their links. A link's first measurement is
  /// only a lower bound: other work may have competed with it, and a small frame that stays in a
  /// cache is copied faster.
  void include(std::span<const StageSummary> stages);
  /// Empty unless the stage is a host transfer over a measured link.
  std::optional<LinkUse> use_by(const StageSummary& summary) const;
};

}  // namespace blitlens
