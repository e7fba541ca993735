#pragma once

#include <optional>
#include <thread>

#include <QObject>

#include "core/diagnose/doctor.hpp"
#include "ui/display.hpp"

namespace blitlens::ui {

/// Runs the doctor in the background, for all in the window that want to know what works.
class Survey : public QObject {
  Q_OBJECT

 public:
  /// Does nothing if these are the devices of the last call.
  void start(const DeviceChoice& devices);

  bool is_complete() const { return !diagnosis_.verdicts.empty(); }
  /// Empty until it is complete.
  const Diagnosis& diagnosis() const { return diagnosis_; }

 signals:
  /// The verdicts so far no longer hold.
  void restarted();
  void judged(const blitlens::Verdict& verdict);
  void completed();

 private:
  std::optional<DeviceChoice> devices_;
  Diagnosis diagnosis_;
  DisplayGl gl_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
