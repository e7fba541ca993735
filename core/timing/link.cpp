#include "core/timing/link.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>

namespace blitlens {
namespace {

struct PcieGeneration {
  double gigatransfers;  // GT/s per PCIe lane
  double payload_share;
};

constexpr auto generations = std::to_array<PcieGeneration>({{2.5, 0.8},
                                                            {5, 0.8},
                                                            {8, 128.0 / 130},
                                                            {16, 128.0 / 130},
                                                            {32, 128.0 / 130},
                                                            {64, 242.0 / 256}});

/// Reads the number at the start of a sysfs file. 0 if the file is missing or says "Unknown".
double number_in(const std::filesystem::path& file) {
  double number = 0;
  std::ifstream(file) >> number;
  return number;
}

/// The link that `stage` uses. Null unless the stage is a host transfer over a measured link.
Link* link_crossed_by(const Stage& stage, Links& links) {
  const Memory device = is_on_host(stage.from) ? stage.to : stage.from;
  std::optional<Link>& backend = device == Memory::cuda ? links.cuda : links.opencl;
  std::optional<Link>& link = device == Memory::gl ? links.gl : backend;
  return stage.crosses_host() && link ? &*link : nullptr;
}

double& rate_in_direction_of(const Stage& stage, Link& link) {
  return is_on_host(stage.to) && link.download_rate ? *link.download_rate : link.upload_rate;
}

}  // namespace

double Pcie::theoretical_rate() const {
  const auto [gigatransfers, payload_share] = generations.at(generation - 1);
  return gigatransfers * payload_share * lanes / 8;
}

std::string Pcie::describe() const {
  return fmt::format("PCIe {} x{}", generation, lanes);
}

std::optional<Pcie> pcie_of(std::string_view pci_address) {
  std::string name(pci_address);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto device = std::filesystem::path("/sys/bus/pci/devices") / name;
  const auto* generation = std::ranges::find(generations, number_in(device / "current_link_speed"),
                                             &PcieGeneration::gigatransfers);
  const auto lanes = static_cast<int>(number_in(device / "current_link_width"));
  if (generation == generations.end() || lanes < 1 || lanes > 32) {
    return std::nullopt;
  }
  return Pcie{static_cast<int>(generation - generations.begin()) + 1, lanes};
}

std::string Link::describe() const {
  std::string text = fmt::format("pinned {:.1f} GB/s up", upload_rate);
  if (download_rate) {
    text += fmt::format(", {:.1f} down", *download_rate);
  }
  if (pcie) {
    text += fmt::format("; {}, {:.1f} GB/s", pcie->describe(), pcie->theoretical_rate());
  }
  return text;
}

double best_rate(const std::function<void()>& copy) {
  // The first run faults the pages in and wakes the link, and playback may compete for the link.
  constexpr int runs = 8;
  Duration best = Duration::max();
  for (int run = 0; run < runs; ++run) {
    const auto start = Clock::now();
    copy();
    best = std::min(best, Clock::now() - start);
  }
  return static_cast<double>(rgba_bytes(link_probe_size)) / in_seconds(best) / 1e9;
}

void Links::include(std::span<const StageSummary> stages) {
  for (const StageSummary& summary : stages) {
    Link* link = link_crossed_by(summary.stage, *this);
    const std::optional<double> rate = summary.peak_gigabytes_per_second();
    if (link == nullptr || !rate) {
      continue;
    }
    double& peak = rate_in_direction_of(summary.stage, *link);
    peak = std::max(peak, *rate);
    // The bus was in a power-saving state when Linux reported it, or the copy does not use it.
    if (link->pcie && peak > link->pcie->theoretical_rate()) {
      link->pcie.reset();
    }
  }
}

std::optional<LinkUse> Links::use_by(const StageSummary& summary) const {
  Links measured = *this;
  measured.include({&summary, 1});
  Link* link = link_crossed_by(summary.stage, measured);
  const std::optional<double> rate = summary.gigabytes_per_second();
  if (link == nullptr || !rate) {
    return std::nullopt;
  }
  return LinkUse{*rate, rate_in_direction_of(summary.stage, *link), link->pcie};
}

}  // namespace blitlens
