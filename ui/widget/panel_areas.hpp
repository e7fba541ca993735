#pragma once

#include <functional>
#include <utility>
#include <vector>

#include <QEvent>
#include <QWidget>

namespace blitlens::ui {

/// Tracks which parts of the picture are hidden by some of its widget's children.
class PanelAreas : public QObject {
 public:
  PanelAreas(std::vector<QWidget*> panels, std::function<void()> on_change)
      : panels_(std::move(panels)), on_change_(std::move(on_change)) {
    for (QWidget* panel : panels_) {
      panel->installEventFilter(this);
    }
  }

  /// In device pixels.
  std::vector<QRect> areas() const {
    std::vector<QRect> areas;
    for (const QWidget* panel : panels_) {
      if (const double ratio = panel->devicePixelRatioF(); !panel->isHidden()) {
        areas.emplace_back(panel->pos() * ratio, panel->size() * ratio);
      }
    }
    return areas;
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const QEvent::Type type = event->type();
    if (type == QEvent::Move || type == QEvent::Resize || type == QEvent::ShowToParent ||
        type == QEvent::HideToParent) {
      on_change_();
    }
    return false;
  }

 private:
  std::vector<QWidget*> panels_;
  std::function<void()> on_change_;
};

}  // namespace blitlens::ui
