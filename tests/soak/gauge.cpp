#include "tests/soak/gauge.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

#include <QPixmapCache>
#include <malloc.h>
#include <unistd.h>

#include "core/cuda/services.hpp"

namespace blitlens::test {
namespace {

struct Quantity {
  const char* name;
  double noise;
};

constexpr auto quantities = std::to_array<Quantity>(
    {{"heap, MiB", 4}, {"resident, MiB", 16}, {"threads", 4}, {"open files", 4}, {"GPU, MiB", 8}});

double in_mib(std::size_t bytes) {
  return static_cast<double>(bytes) / (1 << 20);
}

double entries_in(const char* folder) {
  return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator(folder)));
}

}  // namespace

Gauge::Gauge() {
  Backends backends;
  refusal_from([&] { gpu_ = cuda::open_nvdec(backends); });
  free_at_first_ = gpu_ ? in_mib(gpu_->free_bytes()) : 0;
}

void Gauge::read() {
  QPixmapCache::clear();  // which has a limit, but takes longer than a run to reach it
  malloc_trim(0);
  const auto heap = mallinfo2();
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  readings_.push_back({in_mib(heap.uordblks + heap.hblkhd), in_mib(pages * getpagesize()),
                       entries_in("/proc/self/task"), entries_in("/proc/self/fd"),
                       gpu_ ? free_at_first_ - in_mib(gpu_->free_bytes()) : 0});
}

bool Gauge::report_is_steady() {
  const std::vector readings = std::exchange(readings_, {});
  const std::size_t third = readings.size() / 3;
  if (third < 5) {
    fmt::print("  too short to tell whether anything grows\n");
    return true;
  }
  bool is_steady = true;
  for (std::size_t kind = 0; kind < quantities.size() - (gpu_ ? 0 : 1); ++kind) {
    const auto median = [&](std::size_t part) {
      std::vector<double> values;
      for (const Reading& reading : std::span(readings).subspan(part * third, third)) {
        values.push_back(reading.at(kind));
      }
      std::ranges::sort(values);
      return values.at(third / 2);
    };
    const auto [name, noise] = quantities.at(kind);
    const bool has_grown = median(2) > median(1) + noise;
    fmt::print("  {:<14}{:8.1f}{:8.1f}{:8.1f}{}\n", name, median(0), median(1), median(2),
               has_grown ? "  GROWS" : "");
    is_steady = is_steady && !has_grown;
  }
  return is_steady;
}

}  // namespace blitlens::test
