#include "ui/session/capability_probe.hpp"

#include <utility>

namespace blitlens::ui {

void CapabilityProbe::start(const DeviceChoice& devices) {
  if (devices_ == devices) {
    return;
  }
  devices_ = devices;
  diagnosis_ = {};
  emit restarted();

  // The new thread joins the old one, so that the GUI thread does not block.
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
        const auto on_result = [&](const ProbeResult& result) {
          on_gui_thread([this, result] { emit strategy_probed(result); });
        };
        on_gui_thread([this, diagnosis = diagnose(gl_.factory(), devices, on_result, stop)] {
          diagnosis_ = diagnosis;
          emit completed();
        });
      });
}

}  // namespace blitlens::ui
