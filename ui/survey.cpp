#include "ui/survey.hpp"

#include <utility>

namespace blitlens::ui {

void Survey::start(const DeviceChoice& devices) {
  if (std::exchange(devices_, devices) == devices) {
    return;
  }
  diagnosis_ = {};
  emit restarted();

  // The new thread waits for the old one, so that the window need not.
  thread_.request_stop();
  thread_ = std::jthread(
      [this, devices, earlier = std::move(thread_)](const std::stop_token& stop) mutable {
        earlier = {};
        const auto on_gui_thread = [this, stop](const auto& work) {
          QMetaObject::invokeMethod(this, [stop, work] {
            if (!stop.stop_requested()) {
              work();
            }
          });
        };
        const auto on_verdict = [&](const Verdict& verdict) {
          on_gui_thread([this, verdict] { emit judged(verdict); });
        };
        on_gui_thread([this, diagnosis = diagnose(gl_.factory(), devices, on_verdict, stop)] {
          diagnosis_ = diagnosis;
          emit completed();
        });
      });
}

}  // namespace blitlens::ui
