#include "tests/soak/resource_monitor.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

#include <QPixmapCache>
#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include "core/backends/cuda/services.hpp"

namespace blitlens::test {
namespace {

struct Quantity {
  std::string_view name;
  double noise;
};

constexpr std::string_view heap_name = "heap, MiB";
constexpr auto quantities = std::to_array<Quantity>(
    {{heap_name, 4}, {"resident, MiB", 16}, {"threads", 4}, {"open files", 4}, {"GPU, MiB", 8}});

double in_mib(std::size_t bytes) {
  return static_cast<double>(bytes) / (1 << 20);
}

double entries_in(const char* folder) {
  return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator(folder)));
}

}  // namespace

double heap_in_mib() {
  const auto heap = mallinfo2();
  return in_mib(heap.uordblks + heap.hblkhd);
}

ResourceMonitor::ResourceMonitor() {
  Backends backends;
  refusal_from([&] { gpu_ = cuda::open_nvdec(backends); });
  free_at_first_ = gpu_ ? in_mib(gpu_->free_bytes()) : 0;
}

std::string ResourceMonitor::read() {
  // This cache is bounded, but would keep growing for longer than a run lasts.
  QPixmapCache::clear();
  malloc_trim(0);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  readings_.push_back({heap_in_mib(), in_mib(pages * getpagesize()), entries_in("/proc/self/task"),
                       entries_in("/proc/self/fd"),
                       gpu_ ? free_at_first_ - in_mib(gpu_->free_bytes()) : 0});
  std::string text;
  for (std::size_t kind = 0; kind < kinds(); ++kind) {
    text += fmt::format("  {} {:.1f}", quantities.at(kind).name, readings_.back().at(kind));
  }
  return text;
}

std::size_t ResourceMonitor::kinds() const {
  return quantities.size() - (gpu_ ? 0 : 1);
}

bool ResourceMonitor::report_is_steady(const std::function<double()>& foreign_heap) {
  const std::vector readings = std::exchange(readings_, {});
  const std::size_t third = readings.size() / 3;
  if (third < 5) {
    fmt::print("  too short to tell whether anything grows\n");
    return true;
  }
  const double kept = foreign_heap();
  fmt::print("  Qt and the driver alone keep {:.1f} MiB of heap in a third of this run\n", kept);
  bool is_steady = true;
  for (std::size_t kind = 0; kind < kinds(); ++kind) {
    const auto median = [&](std::size_t part) {
      std::vector<double> values;
      for (const Reading& reading : std::span(readings).subspan(part * third, third)) {
        values.push_back(reading.at(kind));
      }
      std::ranges::sort(values);
      return values.at(third / 2);
    };
    const auto [name, noise] = quantities.at(kind);
    const double foreign = name == heap_name ? kept : 0;
    const bool has_grown = median(2) > median(1) + foreign + noise;
    fmt::print("  {:<14}{:8.1f}{:8.1f}{:8.1f}{}\n", name, median(0), median(1), median(2),
               has_grown ? "  GROWS" : "");
    is_steady = is_steady && !has_grown;
  }
  return is_steady;
}

}  // namespace blitlens::test
