#include "ui/interruption.hpp"

#include <atomic>

#include <semaphore.h>

namespace blitlens::ui {
namespace {

// All that a handler may touch.
std::atomic<int> caught_signal = 0;
sem_t signal_or_end;

void note_signal(int number) {
  caught_signal = number;
  sem_post(&signal_or_end);
}

}  // namespace

Interruption::Interruption(std::function<void()> on_signal) {
  caught_signal = 0;
  sem_init(&signal_or_end, 0, 0);
  thread_ = std::jthread([call = std::move(on_signal)] {
    while (sem_wait(&signal_or_end) != 0) {
    }
    if (caught_signal != 0) {
      call();
    }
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

Interruption::~Interruption() {
  for (const auto& [number, action] : earlier_) {
    sigaction(number, &action, nullptr);
  }
  sem_post(&signal_or_end);
}

int Interruption::caught() {
  return caught_signal;
}

}  // namespace blitlens::ui
