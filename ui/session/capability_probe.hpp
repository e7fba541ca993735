#pragma once

#include <optional>
#include <thread>

#include <QObject>

#include "core/doctor/doctor.hpp"
#include "ui/session/display.hpp"

namespace blitlens::ui {

/// Runs the checks of `blitlens doctor` on a background thread, so that the window knows which
/// strategies work. Use it on the GUI thread, where its signals also arrive.
class CapabilityProbe : public QObject {
  Q_OBJECT

 public:
  /// Starts probing `devices` and returns at once. Does nothing if they are the same as in the last
  /// call.
  void start(const DeviceChoice& devices);

  bool is_complete() const { return !diagnosis_.probe_results.empty(); }
  /// The full result, which is empty until `is_complete()`.
  const Diagnosis& diagnosis() const { return diagnosis_; }

 signals:
  /// A new probe has started, so earlier results are no longer valid.
  void restarted();
  void strategy_probed(const blitlens::ProbeResult& result);
  void completed();

 private:
  std::optional<DeviceChoice> devices_;
  Diagnosis diagnosis_;
  DisplayGl gl_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
