#include "ui/menus/camera_menu.hpp"

#include "core/media/io/cameras.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

CameraMenu::CameraMenu(QWidget* parent) : QMenu("Open C&amera", parent) {
  connect(this, &QMenu::aboutToShow, this, &CameraMenu::rebuild);
}

void CameraMenu::rebuild() {
  clear();
  for (const Camera& camera : list_cameras()) {
    QString text = to_qt(camera.name).simplified() + " (" + path_to_qt(camera.path) + ')';
    addAction(text.replace("&", "&&"), this, [this, device = camera.path] { emit chosen(device); });
  }
  if (isEmpty()) {
    addAction("No camera was found")->setEnabled(false);
  }
}

}  // namespace blitlens::ui
