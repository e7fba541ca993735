#include "ui/menus/picture_menu.hpp"

namespace blitlens::ui {

PictureMenu::PictureMenu(const Actions& actions, const QList<QAction*>& regions,
                         const QList<QAction*>& filters, QWidget* parent)
    : QMenu(parent) {
  setAttribute(Qt::WA_DeleteOnClose);
  add_group({actions.play, actions.previous_file, actions.next_file});
  add_group({actions.fit, actions.actual_size});
  add_group(regions);
  add_group({actions.bypass});
  auto* catalogue = new QMenu("Add Fi&lter", this);
  catalogue->addActions(filters);
  insertMenu(actions.bypass, catalogue);
  add_group({actions.copy_frame, actions.save_frame, actions.export_video});
  add_group({actions.overlay, actions.inspector, actions.full_screen, actions.keys});
}

void PictureMenu::add_group(const QList<QAction*>& group) {
  addSeparator();  // Qt drops one that comes first or after another
  for (QAction* action : group) {
    action->setShortcutVisibleInContextMenu(true);
    addAction(action);
  }
}

}  // namespace blitlens::ui
