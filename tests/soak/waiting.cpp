#include "tests/soak/waiting.hpp"

#include <chrono>
#include <thread>

#include <QCoreApplication>
#include <QWindow>

#include "core/base/error.hpp"

namespace blitlens::test {

void spin_until(std::string_view what, const std::function<bool()>& is_done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (true) {
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (is_done()) {
      return;
    }
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error("timed out waiting for {}", what);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void show_and_wait(QWidget& window) {
  window.show();
  spin_until("a window", [&] { return window.windowHandle()->isExposed(); });
}

}  // namespace blitlens::test
