#pragma once

#include <QMenu>

#include "core/diagnose/system.hpp"

namespace blitlens::ui {

/// The choice of a CUDA device and an OpenCL one.
class DeviceMenu : public QMenu {
  Q_OBJECT

 public:
  DeviceMenu(const DeviceChoice& initial, QWidget* parent);

  const DeviceChoice& choice() const { return choice_; }
  void list_devices(const System& system);

 signals:
  void choice_changed();

 private:
  void add_api(const Component& api, std::optional<int> DeviceChoice::* chosen);

  DeviceChoice choice_;
};

}  // namespace blitlens::ui
