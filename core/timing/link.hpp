#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/image/format.hpp"
#include "core/timing/statistics.hpp"

// What a host transfer is measured against. Rates are in GB/s.
namespace blitlens {

struct Pcie {
  int generation = 0;
  int lanes = 0;

  /// Each way, after line coding and before packet headers.
  double theoretical_rate() const;
  /// Such as "PCIe 5 x16".
  std::string describe() const;
};

/// The link of the device at an address such as "0000:65:00.0", as it runs now. An idle link slows
/// down, so ask straight after using it. Empty if the kernel does not say.
std::optional<Pcie> pcie_of(std::string_view pci_address);

/// Between the host's pinned memory and one device.
struct Link {
  double upload_rate = 0;
  std::optional<double> download_rate;  ///< none for GL, from which nothing is downloaded
  std::optional<Pcie> pcie;

  /// Such as "pinned 52.1 GB/s up, 54.0 down; PCIe 5 x16, 63.0 GB/s".
  std::string describe() const;
};

/// As large as a 4K frame.
inline constexpr Size link_probe_size{3840, 2160};

/// The best of several runs of `copy`, which moves an RGBA8 picture of that size and waits.
double best_rate(const std::function<void()>& copy);

/// A transfer's rate, as a fraction of what its link can do.
struct LinkUse {
  double of_pinned = 0;
  std::optional<double> of_pcie;

  double of_link() const { return of_pcie.value_or(of_pinned); }
};

/// Each is empty where there is no such device, or it has not been measured.
struct Links {
  std::optional<Link> cuda;
  std::optional<Link> opencl;
  std::optional<Link> gl;

  /// Empty unless the stage crosses between the host and a device whose link is known.
  const std::optional<Link>& crossed_by(const Stage& stage) const;
  std::optional<LinkUse> use_by(const StageSummary& summary) const;
};

}  // namespace blitlens
