#include "core/backends/common/kernel_monitor.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <string_view>
#include <thread>
#include <utility>

namespace blitlens {
namespace {

using namespace std::chrono_literals;

constexpr auto timeout_variable = "BLITLENS_KERNEL_TIMEOUT";

std::function<void(const KernelTimeout&)>& stuck_kernel_handler() {
  thread_local std::function<void(const KernelTimeout&)> handler;
  return handler;
}

/// Blocks until the kernel ends. Returns false if it runs for `limit`, or a stop is requested,
/// first.
bool ends_within(const KernelRun& run, Duration limit, const std::stop_token& stop = {}) {
  // Spin at first, as the drivers' own waits do. After that, sleep for 1% of the time waited so
  // far.
  constexpr Duration spin_time = 2ms;
  constexpr Duration longest_sleep = 5ms;
  // A longer gap between polls means that the process, and perhaps the kernel, was suspended.
  constexpr Duration longest_step = 250ms;
  // On a CPU device, the first launch also compiles this kernel and the kernels queued before it.
  constexpr Duration longest_start = 60s;

  Duration waited{};
  Duration running{};
  for (auto before = Clock::now(); !run.is_over();) {
    if (running >= limit || stop.stop_requested()) {
      return false;
    }
    if (waited < spin_time) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min(waited / 100, longest_sleep));
    }
    const auto now = Clock::now();
    const Duration step = std::min<Duration>(now - before, longest_step);
    before = now;
    waited += step;
    if (waited > longest_start || run.has_begun()) {
      running += step;
    }
  }
  return true;
}

}  // namespace

Duration kernel_time_limit(Duration usual) {
  const char* value = std::getenv(timeout_variable);
  const std::string_view text = value != nullptr ? value : "";
  if (text.empty()) {
    return usual;
  }
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  if (error != std::errc() || end != text.end() || !(seconds > 0)) {
    throw Error("{} is '{}', and has to be a positive number of seconds", timeout_variable, text);
  }
  constexpr double longest = 1e9;  // seconds; small enough to fit in a Duration
  return std::chrono::ceil<Duration>(std::chrono::duration<double>(std::min(seconds, longest)));
}

bool KernelMonitor::add(SharedKernelBuild build, std::unique_ptr<KernelRun> run) {
  const bool is_first = !launched_before_.contains(build);
  if (is_first) {
    std::erase_if(launched_before_, [](const auto& old) { return old.expired(); });
    launched_before_.insert(build);
  }
  const bool is_on_cpu = build->can_be_stopped();
  launches_.push_back({std::move(build), std::move(run)});
  return is_first || is_on_cpu;
}

void KernelMonitor::wait() {
  while (!launches_.empty()) {
    const auto& [build, run] = launches_.front();
    if (!ends_within(*run, limit_, build->can_be_stopped() ? stop_ : std::stop_token())) {
      give_up();
    }
    launches_.pop_front();
  }
}

void KernelMonitor::give_up() {
  const std::filesystem::path path = launches_.front().build->path();
  const std::string name = path.filename();
  const std::string late =
      fmt::format("{} did not finish a frame within {:g} s", name, in_seconds(limit_));
  const std::string advice = fmt::format(
      "Look for an endless loop; if it is only slow, set {} to more seconds", timeout_variable);

  if (stop_launches()) {
    launches_.clear();
    throw KernelTimeout(stop_.stop_requested() ? name + " was stopped" : late + ". " + advice,
                        path);
  }
  std::ranges::move(launches_, std::back_inserter(abandoned_));
  launches_.clear();
  const std::string message = fmt::format("{}, and cannot be stopped. {}", late, advice);
  if (const auto& handler = stuck_kernel_handler()) {
    handler(KernelTimeout(message, path));
  }
  throw KernelTimeout(message, path);
}

/// Asks every pending launch to stop, and waits. Returns true if all of them have ended.
bool KernelMonitor::stop_launches() {
  // A stopped kernel's remaining work-items still start, which takes longer for a larger picture.
  const Duration time_to_stop = std::clamp<Duration>(limit_, 3s, 10s);
  for (const Launch& launch : launches_) {
    launch.build->set_stop(true);
  }
  const bool are_over = std::ranges::all_of(launches_, [&](const Launch& launch) {
    return launch.build->can_be_stopped() && ends_within(*launch.run, time_to_stop);
  });
  for (const Launch& launch : launches_) {
    launch.build->set_stop(!are_over);
  }
  return are_over;
}

void on_stuck_kernel(std::function<void(const KernelTimeout&)> handler) {
  stuck_kernel_handler() = std::move(handler);
}

}  // namespace blitlens
