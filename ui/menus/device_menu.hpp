#pragma once

#include <QMenu>

#include "core/doctor/system.hpp"

namespace blitlens::ui {

/// The Device menu, which selects one CUDA device and one OpenCL device.
class DeviceMenu : public QMenu {
  Q_OBJECT

 public:
  DeviceMenu(DeviceChoice initial, QWidget* parent);

  const DeviceChoice& choice() const { return choice_; }
  void list_devices(const System& system);

 signals:
  void choice_changed();

 private:
  void add_backend(const Component& backend, std::optional<int> DeviceChoice::* chosen);

  DeviceChoice choice_;
};

}  // namespace blitlens::ui
