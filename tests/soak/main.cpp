// blitlens-soak ACTIONS CYCLES SEED
//
// A random user does so many actions in one window, and then opens and closes so many windows. It
// fails at a wrong picture, a message or a hang. A long run also fails if memory grows.

#include <algorithm>
#include <fstream>
#include <span>

#include <QApplication>
#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include "core/cuda/services.hpp"
#include "core/media/library.hpp"
#include "tests/soak/random_user.hpp"
#include "tests/support/shell.hpp"
#include "widgets/theme.hpp"

namespace blitlens::test {
namespace {

/// Readings of memory, each taken with the viewer in the same state.
class Gauge {
 public:
  Gauge() {
    Backends backends;
    refusal_from([&] { gpu_ = cuda::open_nvdec(backends); });
    free_at_first_ = gpu_ ? mib(gpu_->free_bytes()) : 0;
  }

  void read() {
    malloc_trim(0);
    const auto heap = mallinfo2();
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    readings_.push_back({mib(heap.uordblks + heap.hblkhd), mib(pages * getpagesize()),
                         gpu_ ? free_at_first_ - mib(gpu_->free_bytes()) : 0});
  }

  /// Compares the medians of the last two thirds. The first third fills drivers' caches.
  bool report_is_steady() {
    const std::vector readings = std::exchange(readings_, {});
    const std::size_t third = readings.size() / 3;
    if (third < 5) {
      fmt::print("  too short to judge memory\n");
      return true;
    }
    bool is_steady = true;
    for (std::size_t kind = 0; kind < (gpu_ ? 3U : 2U); ++kind) {
      const auto median = [&](std::size_t part) {
        std::vector<double> values;
        for (const Reading& reading : std::span(readings).subspan(part * third, third)) {
          values.push_back(reading.at(kind));
        }
        std::ranges::sort(values);
        return values.at(third / 2);
      };
      const bool has_grown = median(2) > median(1) + noise_mib.at(kind);
      fmt::print("  {:<9}{:8.1f}{:8.1f}{:8.1f} MiB{}\n", names.at(kind), median(0), median(1),
                 median(2), has_grown ? "  GROWS" : "");
      is_steady = is_steady && !has_grown;
    }
    return is_steady;
  }

 private:
  using Reading = std::array<double, 3>;
  static constexpr std::array names{"heap", "resident", "GPU"};
  static constexpr Reading noise_mib{4, 16, 8};

  static double mib(std::size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

  std::shared_ptr<const NvdecDevice> gpu_;
  double free_at_first_ = 0;  // of the whole card, so nothing else may use it
  std::vector<Reading> readings_;
};

bool soak(RandomUser& user, int actions, int cycles) {
  Gauge gauge;
  auto began = Clock::now();
  const auto seconds = [&] {
    return in_seconds(Clock::now() - std::exchange(began, Clock::now()));
  };

  user.open_window();
  for (int done = 1; done <= actions; ++done) {
    user.act();
    if (done % 200 == 0) {
      user.tidy_up();
      gauge.read();
    }
  }
  user.close_window();
  fmt::print("{} actions on {} strategies under {}: {:.0f} s\n", actions, user.strategy_count(),
             QApplication::platformName().toStdString(), seconds());
  const bool is_steady = gauge.report_is_steady();

  for (int done = 0; done < cycles; ++done) {
    user.open_window();
    user.act();
    user.act();
    user.close_window();
    gauge.read();
  }
  fmt::print("{} windows opened and closed: {:.0f} s\n", cycles, seconds());
  return gauge.report_is_steady() && is_steady;
}

}  // namespace
}  // namespace blitlens::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): which fails the run too
  using namespace blitlens;
  const std::vector<std::string> arguments(argv, argv + argc);
  if (arguments.size() != 4) {
    fmt::print(stderr, "usage: blitlens-soak ACTIONS CYCLES SEED\n");
    return 2;
  }
  qputenv("XDG_CONFIG_HOME", test::scratch_folder().c_str());
  ffmpeg::capture_log();
  const auto application = ui::start_application();
  ui::theme::apply();
  test::RandomUser user(std::stoi(arguments[3]));
  try {
    return test::soak(user, std::stoi(arguments[1]), std::stoi(arguments[2])) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "FAILED with seed {}: {}\nafter: {}\n", arguments[3], error.what(),
               fmt::join(user.history(), "; "));
    return 1;
  }
}
