#include "ui/session/signal_guard.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <tuple>

#include <semaphore.h>

#include "core/base/time.hpp"
#include "ui/session/forced_exit.hpp"

namespace blitlens::ui {
namespace {

constexpr std::chrono::milliseconds same_interruption(100);

std::atomic<bool> has_progressed = false;

// The only state that the signal handler touches. All of it is async-signal-safe.
std::atomic<int> caught_signal = 0;
std::atomic<int> signal_count = 0;
sem_t signal_or_end;

void note_signal(int number) {
  caught_signal = number;
  ++signal_count;
  sem_post(&signal_or_end);
}

bool is_requested_within(const std::stop_token& stop, Duration limit) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return std::condition_variable_any().wait_for(lock, stop, limit,
                                                [&] { return stop.stop_requested(); });
}

}  // namespace

SignalGuard::SignalGuard() : SignalGuard([] { exit_by_signal(caught_signal); }) {}

SignalGuard::SignalGuard(std::function<void()> on_signal) {
  caught_signal = 0;
  signal_count = 0;
  sem_init(&signal_or_end, 0, 0);
  thread_ = std::jthread([call = std::move(on_signal)](const std::stop_token& ended) {
    while (sem_wait(&signal_or_end) != 0) {
    }
    if (caught_signal == 0) {
      return;
    }
    call();
    // One interruption may arrive twice, as from `timeout`, which also signals its process group.
    if (is_requested_within(ended, same_interruption)) {
      return;
    }
    const int signals_before = signal_count;
    Duration limit = exit_deadline - same_interruption;
    do {
      has_progressed = false;
      if (is_requested_within(ended, limit)) {
        return;
      }
      limit = exit_deadline;
    } while (has_progressed && signal_count == signals_before);
    std::ignore =
        std::fputs("blitlens: interrupted; exiting without waiting for the work to stop\n", stderr);
    exit_by_signal(caught_signal);
  });
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ, SIGPIPE}) {
    struct sigaction action{};
    sigaction(number, nullptr, &earlier_[number]);
    const bool is_under_nohup = number == SIGHUP && earlier_[number].sa_handler == SIG_IGN;
    action.sa_handler =
        number == SIGXFSZ || number == SIGPIPE || is_under_nohup ? SIG_IGN : note_signal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

SignalGuard::~SignalGuard() {
  for (const auto& [number, action] : earlier_) {
    sigaction(number, &action, nullptr);
  }
  sem_post(&signal_or_end);
}

void SignalGuard::note_progress() {
  has_progressed = true;
}

int SignalGuard::caught() {
  return caught_signal;
}

}  // namespace blitlens::ui
