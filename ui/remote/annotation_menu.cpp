#include "ui/remote/annotation_menu.hpp"

#include <utility>

#include "ui/screen/screen.hpp"

namespace blitlens::ui {

AnnotationMenu::AnnotationMenu(const Actions& actions, Screen& screen, QWidget* parent)
    : QMenu("Annotation&s", parent) {
  for (const auto& [action, kind] : {std::pair(actions.boxes, AnnotationKind::boxes),
                                     {actions.box_labels, AnnotationKind::labels},
                                     {actions.points, AnnotationKind::points},
                                     {actions.mask, AnnotationKind::mask}}) {
    addAction(action);
    action->setChecked(screen.are_annotations_visible(kind));
    connect(action, &QAction::toggled, &screen,
            [&screen, shown = kind](bool is_on) { screen.set_annotations_visible(shown, is_on); });
  }
}

}  // namespace blitlens::ui
