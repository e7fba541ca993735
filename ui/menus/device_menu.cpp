#include "ui/menus/device_menu.hpp"

#include <utility>

#include <QActionGroup>

#include "ui/widget/text.hpp"

namespace blitlens::ui {

DeviceMenu::DeviceMenu(DeviceChoice initial, QWidget* parent)
    : QMenu("&Device", parent), choice_(std::move(initial)) {
  addAction("Looking for devices…")->setEnabled(false);
}

void DeviceMenu::list_devices(const System& system) {
  clear();
  qDeleteAll(findChildren<QActionGroup*>());
  for (const Component& component : system.components) {
    if (component.key == "cuda") {
      add_backend(component, &DeviceChoice::cuda);
    } else if (component.key == "opencl") {
      addSeparator();
      add_backend(component, &DeviceChoice::opencl);
    }
  }
}

void DeviceMenu::add_backend(const Component& backend, std::optional<int> DeviceChoice::* chosen) {
  const auto add_entry = [&](const std::string& text) {
    return addAction(to_qt(backend.title + ": " + text).replace('&', "&&"));
  };
  if (backend.devices.names.empty()) {
    add_entry(backend.refusal.value_or(Refusal{}).reason)->setEnabled(false);
    return;
  }
  auto* group = new QActionGroup(this);
  const auto add_device = [&](const std::string& text, std::optional<int> index) {
    QAction* action = group->addAction(add_entry(text));
    action->setObjectName(to_qt(backend.key + ':' + (index ? std::to_string(*index) : "auto")));
    action->setCheckable(true);
    action->setChecked(choice_.*chosen == index);
    connect(action, &QAction::triggered, this, [this, chosen, index] {
      if (choice_.*chosen != index) {
        choice_.*chosen = index;
        emit choice_changed();
      }
    });
  };
  add_device("automatic (the device that runs OpenGL, or else the first)", std::nullopt);
  for (int index = 0; const std::string& name : backend.devices.names) {
    add_device(fmt::format("{}, {}", index, name), index);
    ++index;
  }
}

}  // namespace blitlens::ui
