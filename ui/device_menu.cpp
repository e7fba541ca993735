#include "ui/device_menu.hpp"

#include <utility>

#include <QActionGroup>

#include "widgets/text.hpp"

namespace blitlens::ui {

DeviceMenu::DeviceMenu(const DeviceChoice& initial, QWidget* parent)
    : QMenu("&Device", parent), choice_(initial) {
  addAction("Looking for devices…")->setEnabled(false);
}

void DeviceMenu::list_devices(const System& system) {
  clear();
  qDeleteAll(findChildren<QActionGroup*>());
  for (const Component& component : system.components) {
    if (component.key == "cuda") {
      add_api(component, &DeviceChoice::cuda);
    } else if (component.key == "opencl") {
      addSeparator();
      add_api(component, &DeviceChoice::opencl);
    }
  }
}

void DeviceMenu::add_api(const Component& api, std::optional<int> DeviceChoice::* chosen) {
  const auto add_entry = [&](const std::string& text) {
    return addAction(to_qt(api.title + ": " + text).replace('&', "&&"));
  };
  if (api.devices.names.empty()) {
    add_entry(api.refusal.value_or(Refusal{}).reason)->setEnabled(false);
    return;
  }
  auto* group = new QActionGroup(this);
  const auto add_device = [&](const std::string& text, std::optional<int> index) {
    QAction* action = group->addAction(add_entry(text));
    action->setObjectName(to_qt(api.key + ':' + (index ? std::to_string(*index) : "auto")));
    action->setCheckable(true);
    action->setChecked(choice_.*chosen == index);
    connect(action, &QAction::triggered, this, [this, chosen, index] {
      if (std::exchange(choice_.*chosen, index) != index) {
        emit choice_changed();
      }
    });
  };
  add_device("the one that drives GL, or else the first", std::nullopt);
  for (int index = 0; const std::string& name : api.devices.names) {
    add_device(fmt::format("{}, {}", index, name), index);
    ++index;
  }
}

}  // namespace blitlens::ui
